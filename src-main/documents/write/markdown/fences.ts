import { parseChart } from '../../../contract/chart.ts'
import { type Block, fillShares, type FormField, type Inline, shareIn } from './blocks.ts'
import { parseFlow } from './flow.ts'

const MOST_LINES = 40

/** The block that a fenced piece of code stands for. `inline` reads one line of Markdown. */
export function fencedBlock(language: string, source: string, inline: (text: string) => Inline[]): Block {
  switch (language.toLowerCase()) {
    case 'chart':
      return { kind: 'chart', chart: parseChart(source) }
    case 'mermaid':
      return { kind: 'flow', flow: parseFlow(source) }
    case 'math':
      return { kind: 'math', tex: source }
    case 'kpi': {
      const items = cellsOf(source.replaceAll('**', ''))
      return { kind: 'figures', items: items.map(([value = '', label = '', note = '']) => ({ value, label, note })) }
    }
    case 'form':
      return { kind: 'form', rows: cellsOf(source).map((cells) => formRow(cells, inline)) }
    default:
      return { kind: 'code', text: source }
  }
}

/** Reads `[lines: 3]`. */
export function linesIn(text: string): number | undefined {
  const count = /\[lines: ?(\d+)\]/i.exec(text)?.[1]
  return count === undefined ? undefined : Math.min(Math.max(Number(count), 1), MOST_LINES)
}

function cellsOf(source: string): string[][] {
  const lines = source.split('\n').map((line) => line.trim().replaceAll(/^\||\|$/g, ''))
  return lines.filter(Boolean).map((line) => line.split('|').map((cell) => cell.trim()))
}

function formRow(cells: string[], inline: (text: string) => Inline[]): FormField[] {
  const widths = cells.map((cell) => /\{(?:width=)?[\d.]+%\}/.exec(cell)?.[0] ?? '')
  const shares = fillShares(widths.map(shareIn))
  return cells.map((cell, index) => {
    const text = cell.replace(widths[index] ?? '', '').replace(/\[lines: ?\d+\]/i, '')
    // A colon inside brackets belongs to a hint, as in "Time (e.g. 14:30)".
    const end = text.search(/\[[ x]\]|[☐☑☒]|:(?![^(]*\))(?=\s|$)/i)
    const [label, content] = end === -1 ? [text, ''] : [text.slice(0, end), text.slice(end).replace(/^:/, '')]
    return {
      label: inline(label.trim()),
      content: inline(content.replace(/^[\s_]*$/, '').trim()),
      lines: linesIn(cell) ?? 1,
      share: shares[index] ?? 1,
    }
  })
}
