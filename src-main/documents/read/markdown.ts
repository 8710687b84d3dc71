// Markdown for an agent to read, quote and search, so it escapes as little as it can.
import { oneLine } from '../../contract/format.ts'
import { inOneLine } from '../tables/cells.ts'
import type { Span } from '../types.ts'

const MARKS = [
  ['hidden', '(Hidden: ', ')'],
  ['strike', '~~'],
  ['bold', '**'],
  ['italic', '*'],
] as const
const FIGURE = /^[-−–+]?\d/
/** The line below a table's header. */
const RULE = /\n\|(?: - \|)+$/m

/** Lines, without the space around them. */
export function writeSpans(spans: Span[]): string {
  const pieces = alike(withCarets(spans), ({ link }) => link).map(([link, group]) => {
    const text = withMarks(group, 0)
    if (!link || text.trim() === link) return text
    return wrap(text.replaceAll('\n', ' '), '[', `](${/[\s()]/.test(link) ? `<${link}>` : link})`)
  })
  return pieces
    .join('')
    .replaceAll(/ {2,}/g, ' ')
    .trim()
    .replaceAll(/ ?\n ?/g, '  \n')
}

/** Markdown has no raised text, so 10⁶ would come out as 106. A figure gets one caret, however many spans it is in. */
function withCarets(spans: Span[]): Span[] {
  return alike(
    spans.filter(({ text }) => text),
    (span) => !!span.raised,
  ).flatMap(([isRaised, group]) =>
    isRaised && FIGURE.test(plain(group))
      ? group.map((span, at) => (at ? span : { ...span, text: `^${span.text}` }))
      : group,
  )
}

const plain = (spans: Span[]): string => spans.map(({ text }) => text).join('')

function withMarks(spans: Span[], depth: number): string {
  const [key, mark = '', end = mark] = MARKS[depth] ?? []
  if (key) {
    return alike(spans, (span) => !!span[key])
      .map(([isOn, group]) => (isOn ? wrap(withMarks(group, depth + 1), mark, end) : withMarks(group, depth + 1)))
      .join('')
  }
  return alike(spans, ({ code }) => !!code)
    .map(([isCode, group]) => {
      const text = plain(group)
      if (!isCode) return text.replaceAll(/[*`]|\](?=\()|\\(?![\p{L}\p{N}\s])/gu, '\\$&')
      return text.includes('`') ? wrap(text, '`` ', ' ``') : wrap(text, '`', '`')
    })
    .join('')
}

/** Neighbours that have the same key. */
function alike<Key>(spans: Span[], keyOf: (span: Span) => Key): [Key, Span[]][] {
  const groups: [Key, Span[]][] = []
  for (const span of spans) {
    const [key, last] = [keyOf(span), groups.at(-1)]
    if (last && last[0] === key) last[1].push(span)
    else groups.push([key, [span]])
  }
  return groups
}

/** Markdown wants the spaces outside the marks. */
function wrap(text: string, before: string, after: string): string {
  const core = text.trim()
  if (!core) return text
  const start = text.length - text.trimStart().length
  return text.slice(0, start) + before + core + after + text.slice(start + core.length)
}

export const hiddenText = (text: string): string => wrap(text, MARKS[0][1], MARKS[0][2])

export const picture = (description = ''): string => (description ? `(Picture: ${description})` : '(Picture)')

/** Text that stands outside the flow, such as a page's header. There, a short number by itself is the page's. */
export function aside(label: string, text: string): string {
  return (label.startsWith('Page') ? /\p{L}|\d{4}/u : /\S/).test(text) ? `(${label}: ${oneLine(text)})` : ''
}

/** Each cell is a list of blocks. The first row is the header. */
export function writeTable(rows: string[][][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0)
  const line = (cells: string[][]): string => `|${cells.map(writeCell).join('')}`
  const [header = [], ...body] = rows
  const titles = Array.from({ length: width }, (_, index) => header[index] ?? [])
  return [line(titles), `|${' - |'.repeat(width)}`, ...body.map(line)].join('\n')
}

/** A cell has one line, so a table inside it is run together, and a list gets bullets that look like no minus. */
function writeCell(blocks: string[]): string {
  const isAmount = blocks.length === 1 && /^- \p{Sc}?\d.*$/u.test(blocks.join(''))
  const flat = blocks.map((block) => {
    if (!RULE.test(block)) return isAmount ? block : block.replaceAll(/^ *- /gm, '• ')
    const rows = block.replace(RULE, '').replaceAll(/^\| ?| \|$/gm, '')
    return rows.replaceAll(/\\?\|/g, '/').replaceAll(/\n+/g, '; ')
  })
  const text = oneLine(inOneLine(flat.join('\n').trim())).replaceAll('|', '\\|')
  return text ? ` ${text} |` : ' |'
}

export const joinBlocks = (blocks: string[]): string => blocks.filter(Boolean).join('\n\n')
