// Word and PDF are drawn from these few elements, so that a call-out or a form is designed once. Lengths are in points.
import type { Chart } from '../../../contract/chart.ts'
import type { FlowLayout } from '../flow-layout.ts'
import type { Theme } from '../look.ts'
import type { Align, Inline } from '../markdown/blocks.ts'
import type { Picture } from '../pictures.ts'
import type { Rule, Style, StyleName } from './styles.ts'

export interface Run extends Inline {
  color?: string
  /** A blank that reaches to the end of its line. */
  fills?: boolean
  /** Of a tick box's field, where the words beside it do not name it. */
  name?: string
}

export interface Placement {
  indent?: number
  /** The space above and below it. Of two spaces that meet, the larger counts. Text has its style's by default. */
  before?: number
  after?: number
  /** It stays on one page with the element that follows. */
  keep?: boolean
  align?: Align
  rtl?: boolean
}

export interface Text extends Placement {
  kind: 'text'
  style: StyleName
  spans: Run[]
  size?: number
  color?: string
  /** As a multiple of single spacing. */
  line?: number
  rule?: Rule
  /** It hangs into the indent. A list is told by its `list` object, and a tick box is the first span. */
  marker?: { list: List; label: string } | 'tick'
}

export interface List {
  /** Null for bullets. */
  start: number | null
  depth: number
}

export interface Border {
  color: string
  width: number
}

export interface Cell {
  elements: Element[]
  span?: number
  fill?: string
  borders?: Partial<Record<'top' | 'start' | 'bottom' | 'end', Border>>
  padding?: [top: number, end: number, bottom: number, start: number]
  middle?: boolean
}

export interface Grid extends Placement {
  kind: 'grid'
  widths: number[]
  rows: Cell[][]
  /** The first row is repeated on each page. */
  header?: boolean
  /** It stays on one page. */
  whole?: boolean
  /** A row may run over a page's end, since it may be taller than a page. */
  splits?: boolean
}

interface Sized extends Placement {
  width: number
  height: number
  /** For those who cannot see it. */
  description: string
}

export type Element =
  | Text
  | Grid
  | (Sized & { kind: 'picture'; picture: Picture })
  | (Sized & { kind: 'chart'; chart: Chart })
  | (Sized & { kind: 'flow'; layout: FlowLayout })
  /** Room to write in, which is a field in a PDF. */
  | (Sized & { kind: 'input' })
  | (Placement & { kind: 'math'; tex: string })
  | (Placement & { kind: 'contents' })
  | (Placement & { kind: 'break' })

export interface Page {
  width: number
  height: number
  margin: { top: number; right: number; bottom: number; left: number }
}

export interface Section {
  page: Page
  elements: Element[]
}

/** Where blocks are being arranged. */
export interface Room {
  width: number
  /** Of the page's text. */
  height: number
  theme: Theme
  styles: Record<StyleName, Style>
}

export const text = (style: StyleName, spans: Run[] | string, rest: Partial<Text> = {}): Text => ({
  kind: 'text',
  style,
  spans: typeof spans === 'string' ? [{ text: spans }] : spans,
  ...rest,
})

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)
export const textWidthOf = ({ width, margin }: Page): number => width - margin.left - margin.right

/** Without space at its top and foot, as in a cell. */
export function trimmed(elements: Element[]): Element[] {
  return elements.map((element, index) => ({
    ...element,
    ...(index === 0 && { before: 0 }),
    ...(index === elements.length - 1 && { after: 0, keep: false }),
  }))
}

/** Each element, followed by all that its cells hold. */
export function everyElement(elements: Element[]): Element[] {
  return elements.flatMap((element) => [
    element,
    ...(element.kind === 'grid' ? everyElement(element.rows.flat().flatMap((cell) => cell.elements)) : []),
  ])
}
