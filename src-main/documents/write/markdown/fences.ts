import { parseChart } from '../../../contract/chart.ts'
import { MusterError } from '../../../contract/errors.ts'
import { type Block, fillShares, type FormField, type Inline, joinLines, type Scale, shareIn } from './blocks.ts'
import { parseFlow } from './flow.ts'

const MOST_LINES = 40
const MOST_POINTS = 11
const USUAL_LINES = 3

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
    case 'questions':
      return questions(source, inline)
    case 'scale': {
      const [head = [], ...statements] = cellsOf(source)
      const scale = scaleOf(head)
      const content = inline(scale.points.map((point) => `[ ] ${point}`).join(' '))
      const labels = statements.length > 0 ? statements.map((cells) => inline(cells.join(' '))) : [[]]
      return { kind: 'form', scale, rows: labels.map((label) => [{ label, content, lines: 1, share: 1 }]) }
    }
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

/** Reads `0-10 | None | Worst`, or `Never | Sometimes | Often`. */
function scaleOf(head: string[]): Scale {
  const [range = '', low, high = ''] = head
  const [from, to = 0] = /^(\d{1,2}) ?(?:-|–|to) ?(\d{1,2})$/.exec(range)?.slice(1).map(Number) ?? []
  const isRange = from !== undefined && head.length <= 3
  const points = isRange ? Array.from({ length: to - from + 1 }, (_, at) => String(from + at)) : head
  if (points.length >= 2 && points.length <= MOST_POINTS) return { points, ends: isRange && low ? [low, high] : [] }
  throw new MusterError(
    'invalid',
    `A scale block needs 2 to ${MOST_POINTS} points.`,
    'Start it with a line such as "0-10 | None | Worst" or "Never | Sometimes | Often".',
  )
}

/** A question starts at its number or, where none has one, at each line. Its answer lines or first choice end its words. */
function questions(source: string, inline: (text: string) => Inline[]): Block {
  const numbered = /^(\d+[a-z]?)[.)]\s+/
  const texts = source.trim().split(numbered.test(source.trim()) ? /\n+(?=\d+[a-z]?[.)]\s)/ : /\n+/)
  const read = (text: string): Inline[] =>
    joinLines(
      text.split('\n').flatMap((line) => (line.trim() ? [inline(line.replace(/^\s*- (?=\[)/, '').trim())] : [])),
    )
  const rows = texts.map((whole) => {
    const text = whole.replace(numbered, '')
    const found = text.search(/\[lines: ?\d+\]|(?:- )?\[[ x]\]/i)
    const end = found === -1 ? text.length : found
    const content = read(text.slice(end).replace(/\[lines: ?\d+\]/i, ''))
    return [
      { label: read(text.slice(0, end)), content, lines: linesIn(text) ?? (found === -1 ? USUAL_LINES : 0), share: 1 },
    ]
  })
  return { kind: 'form', rows, numbers: texts.map((text, at) => numbered.exec(text)?.[1] ?? String(at + 1)) }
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
