import { type MathWriter, writeEquation } from './equation.ts'
import { type Inline, plainText } from './markdown/blocks.ts'

const RELATION = /^[=<>≤≥≈≠×÷±→+−⋅]$/

const marked = (spans: Inline[] = [], style: Partial<Inline>): Inline[] =>
  spans.map((span) => ({ ...span, ...style, text: span.text.trim() }))
const within = (open: string, spans: Inline[], close: string): Inline[] => [{ text: open }, ...spans, { text: close }]
const grouped = (spans: Inline[]): Inline[] => (/[+−±/×⋅]/.test(plainText(spans)) ? within('(', spans, ')') : spans)

const AS_TEXT: MathWriter<Inline[]> = {
  symbols: (text, kind) => [
    { text: RELATION.test(text) ? ` ${text} ` : text, italic: kind === 'variable' && /\p{L}/u.test(text) },
  ],
  row: (items) =>
    items.flat().map((span, index) => (index === 0 ? { ...span, text: span.text.replace(/^ (.) $/, '$1') } : span)),
  fraction: (over, under) => [
    ...grouped(over),
    { text: '/' },
    ...(plainText(under).length > 1 && /\D/.test(plainText(under)) ? within('(', under, ')') : under),
  ],
  root: (body, index) => [
    ...marked(index, { raised: true }),
    { text: '√' },
    ...(body.length > 1 ? within('(', body, ')') : body),
  ],
  scripts: (base, { below, above }) => [
    ...base,
    ...marked(below, { lowered: true }),
    ...marked(above, { raised: true }),
  ],
  accent: (base, mark) => base.map((span) => ({ ...span, text: span.text + mark })),
  enclosed: (body, by) => (by === 'top' ? AS_TEXT.accent(body, '\u0305') : body),
  fenced: within,
  table: (rows) =>
    rows.flatMap((cells, index) => [
      { text: index > 0 ? '; ' : '' },
      ...cells.flatMap((cell) => [...cell, { text: ' ' }]),
    ]),
}

/** An equation on one line of ordinary text, for programs that cannot set equations. */
export const equationSpans = (tex: string): Inline[] => writeEquation(tex, AS_TEXT)
