import type { Chart } from '../../../contract/chart.ts'
import type { Span } from '../../types.ts'
import type { Flow } from './flow.ts'
import type { FrontMatter } from './front-matter.ts'

/** A writer that knows none of these additions can show `text`. */
export interface Inline extends Span {
  lowered?: boolean
  underline?: boolean
  /** An equation, in LaTeX. */
  math?: string
  /** Room to write in, as long as `text`. */
  blank?: boolean
  /** A tick box, and whether it is ticked. */
  tick?: boolean
  /** What follows stands at the end of the line. */
  push?: boolean
}

export type Align = 'start' | 'center' | 'end'
export type Tone = 'note' | 'tip' | 'important' | 'warning' | 'caution'

export interface TableBlock {
  kind: 'table'
  /** The first is the header, whose cells may all be empty. All are equally long. */
  rows: Inline[][][]
  columns: { align: Align; /** Of the table's width. */ share: number }[]
  /** The author has set the shares. */
  sized?: boolean
  caption: Inline[]
  /** Whether the last row sums up the others. */
  total: boolean
}

export interface FormField {
  label: Inline[]
  /** Tick boxes, or what is already filled in. */
  content: Inline[]
  lines: number
  /** Of the row's width. */
  share: number
}

export interface Scale {
  points: string[]
  /** What the lowest and the highest number mean, or nothing. */
  ends: string[]
}

export type Block =
  | { kind: 'heading'; level: number; spans: Inline[] }
  | { kind: 'paragraph'; spans: Inline[] }
  | { kind: 'list'; /** Null for bullets. */ start: number | null; items: Block[][] }
  | { kind: 'quote'; blocks: Block[] }
  | { kind: 'callout'; tone: Tone; title: Inline[]; blocks: Block[] }
  | { kind: 'columns'; cards: boolean; columns: { share: number; blocks: Block[] }[] }
  /** Any other `::: role`, such as `notes` or `center`. */
  | { kind: 'group'; role: string; blocks: Block[] }
  | { kind: 'figures'; items: { value: string; label: string; note: string }[] }
  | { kind: 'picture'; path: string; caption: string; /** Of the width that is free. */ share?: number }
  | { kind: 'code'; text: string }
  | { kind: 'chart'; chart: Chart }
  | { kind: 'flow'; flow: Flow }
  | { kind: 'math'; tex: string }
  /** With `numbers` each row is a question, and with `scale` a statement to rate. */
  | { kind: 'form'; rows: FormField[][]; numbers?: string[]; scale?: Scale }
  | { kind: 'lines'; count: number }
  | { kind: 'rule' }
  | { kind: 'break' }
  | { kind: 'contents' }
  | TableBlock

export interface Outline {
  meta: FrontMatter
  /** From the front matter, or else the first heading. */
  title: string
  blocks: Block[]
  notes: Inline[][]
  /** What the author should know was not understood. */
  remarks: string[]
}

/** The blocks directly inside this one. */
export function childrenOf(block: Block): Block[] {
  if (block.kind === 'list') return block.items.flat()
  if (block.kind === 'columns') return block.columns.flatMap(({ blocks }) => blocks)
  return 'blocks' in block ? block.blocks : []
}

/** Each block, followed by all that it holds. */
export function everyBlock(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...everyBlock(childrenOf(block))])
}

/** Tells Markdown from CSV, which the Markdown parser would take as one endless paragraph. */
export function hasMarkdownTable(text: string): boolean {
  return /^ *\|? *:?-+:? *\|[-:| ]*\r?$|^```chart/m.test(text)
}

export function plainText(spans: Span[]): string {
  return spans.map(({ text }) => text).join('')
}

/** Shares that add up to 1. Those not given divide what the others leave. */
export function fillShares(given: (number | undefined)[]): number[] {
  const open = given.filter((share) => !share).length
  const taken = given.reduce((sum: number, share) => sum + (share ?? 0), 0)
  const each = Math.max(1 - taken, 0.1 * open) / (open || 1)
  return given.map((share) => (share || each) / (taken + each * open))
}

/** Reads `width=40%`. */
export function shareIn(text: string): number | undefined {
  const percent = Number(/(\d+(?:\.\d+)?)%/.exec(text)?.[1])
  return percent > 0 ? Math.min(Math.max(percent, 5), 100) / 100 : undefined
}

export function splitLines(spans: Inline[]): Inline[][] {
  const lines: Inline[][] = [[]]
  for (const span of spans) {
    for (const [index, text] of (span.math ? [span.text] : span.text.split('\n')).entries()) {
      if (index > 0) lines.push([])
      if (text || span.note) lines.at(-1)?.push({ ...span, text })
    }
  }
  return lines
}

export function joinLines(lines: Inline[][]): Inline[] {
  return lines.flatMap((line, index) => (index > 0 ? [{ text: '\n' }, ...line] : line))
}

/** A cell of a sheet holds only text, so the address behind a link is written out after it. */
export function cellText(spans: Inline[]): string {
  const written = spans.map(({ text, link }, index) => {
    const isOwnText = link?.replace(/^(?:https?:\/\/|mailto:)/, '') === text || link === text
    return link && link !== spans[index + 1]?.link && !isOwnText ? `${text} (${link})` : text
  })
  return written.join('')
}
