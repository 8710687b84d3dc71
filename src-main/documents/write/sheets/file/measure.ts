// Widths and heights, in points. No program sizes a column when it opens a file, and a figure that is too wide shows as ###.
import { textWidth } from '../../../../contract/chart.ts'
import { measureText } from '../../../render/canvas.ts'
import { isDateFormat } from '../draft/values.ts'
import { shownAs } from '../formats.ts'
import { cellsOf, type Piece, type Role, type Sheet, type SheetCell, type SheetTable } from '../types.ts'
import { hasFilter } from './print.ts'
import type { Style } from './styles.ts'

export const ROW = 18
const [GAP, GUTTER, PADDING, NARROWEST, WIDEST] = [11, 16, 20, 62, 280]
const [PROSE, CARD, CHART, FILTER_BUTTON, LETTER] = [470, 118, 330, 12, 5.5]
const LEAST_HEIGHTS: Partial<Record<Role, number>> = {
  title: 34,
  verdict: 32,
  heading: 24,
  header: 22,
  total: 20,
  text: 17,
  label: 22,
  figure: 30,
  note: 8,
}
const TALLEST = 409
/** A table with more columns than this wraps its headers sooner, so that it prints larger. */
const MANY_COLUMNS = 9
/** How much wider a sheet may become to make its key figures equally wide. */
const EVENING = 0.2

export interface Sizes {
  widths: number[]
  /** A row that has none is as high as `ROW`. */
  heights: number[]
  wrapped: Set<SheetCell>
}

type Design = (cell: SheetCell) => Style

export const sumOf = (sizes: number[], from: number, to: number): number =>
  sizes.slice(from, to + 1).reduce((sum, size) => sum + size, 0)

/** A text as wide as the one that is shown. A figure gets room to grow by a digit. */
function widest({ value, format = '' }: SheetCell): string {
  if (typeof value !== 'number')
    return typeof value === 'string' ? value : isDateFormat(format) ? `${format}0` : shownAs(value)
  if (isDateFormat(format)) return format.replace(/m{4}|d{4}/g, 'September').replaceAll(/[dmyhs]/g, '0') + '00'
  if (!format) return `${shownAs(value)}0`
  const digits = Math.abs(format.includes('%') ? value * 100 : value).toFixed(0).length
  return (
    '0'.repeat(digits + Math.ceil(digits / 6) + 1) +
    (format.split(';')[0] ?? '').replace(/[#,]*0/, '').replaceAll(/"|\[[^$\]]*\]/g, '')
  )
}

const widthOf = (text: string, style: Style): number => measureText(text, style) * 1.06

/** Each step of an indent takes room from the text. */
const paddingOf = (style?: Style): number => PADDING + ((style?.indent ?? 0) - 1) * 8

function columnWidth(table: SheetTable, cells: SheetCell[], design: Design): number {
  const [first] = cells
  const given = Number(first?.settings.width)
  if (given > 0) return Math.min(given, 200) * LETTER + PADDING
  // Measuring is slow, so only the longest few are measured.
  const texts = cells.filter(({ role }) => role !== 'header').map((cell) => ({ cell, text: widest(cell) }))
  const longest = texts.sort((a, b) => textWidth(b.text) - textWidth(a.text)).slice(0, 8)
  const body = longest.flatMap(({ cell, text }) => text.split('\n').map((line) => widthOf(line, design(cell))))
  const options = table.scopes.flatMap(({ area, settings }) =>
    area.left === first?.column && !settings.options?.startsWith('=') ? (settings.options?.split(',') ?? []) : [],
  )
  const choices = options.map((option) => textWidth(option) * LETTER)
  // A column that is still to be filled in needs room for what will be typed.
  const toFill = longest[0]?.text === '' ? (cells.at(-1)?.format ? 60 : 110) : 0
  const isWide = table.aligns.length > MANY_COLUMNS
  let [title, whole] = [0, 0]
  if (first?.role === 'header') {
    const [text, style] = [widest(first), design(first)]
    whole = widthOf(text, style)
    title = Math.max(
      whole > (isWide ? 50 : 95) ? whole * 0.6 : whole,
      ...text.split(/\s/).map((word) => widthOf(word, style)),
    )
  }
  const padding = paddingOf(first && design(first))
  const needed = padding + Math.max(title + (hasFilter(table) ? FILTER_BUTTON : 0), toFill, ...body, ...choices)
  const width = Math.max(isWide ? 0 : NARROWEST, needed)
  // A header that only just fits on one line would run into its neighbour.
  return Math.min(WIDEST, width > whole * 0.9 ? Math.max(width, whole + padding * 0.7) : width)
}

function leastWidth(piece: Piece, design: Design, logo: number): number {
  if (piece.kind === 'text' && piece.cell.role === 'title')
    return Math.min(1.5 * PROSE, PADDING + widthOf(widest(piece.cell), design(piece.cell))) + logo
  if (piece.kind === 'charts')
    return piece.charts.length > 1 || piece.area.left > 0 ? CHART * piece.charts.length : PROSE
  if (piece.kind === 'figures') return CARD * piece.cards.length
  return piece.kind === 'text'
    ? Math.min(piece.area.left > 0 ? CHART : PROSE, PADDING + widthOf(widest(piece.cell), design(piece.cell)))
    : 0
}

/** `logo` is the room to keep beside the title. */
export function measure(sheet: Sheet, design: Design, logo: number): Sizes {
  const last = sheet.pieces.reduce((most, { area }) => Math.max(most, area.right), 0)
  const widths = Array<number>(last + 1).fill(GUTTER)
  const spans: [from: number, to: number, width: number][] = []
  for (const piece of sheet.pieces) {
    if (piece.kind !== 'table') spans.push([piece.area.left, piece.area.right, leastWidth(piece, design, logo)])
    else
      for (const [index, { column, right }] of piece.table.rows[0]?.entries() ?? [])
        spans.push([
          column,
          right ?? column,
          columnWidth(
            piece.table,
            piece.table.rows.flatMap((cells) => cells[index] ?? []),
            design,
          ),
        ])
  }
  for (const [from, to, width] of spans.sort((a, b) => a[1] - a[0] - (b[1] - b[0]))) {
    const factor = width / sumOf(widths, from, to)
    for (let column = from; column <= to && factor > 1; column++) widths[column] = (widths[column] ?? 0) * factor
  }
  for (const piece of sheet.pieces) if (piece.kind === 'figures') spreadCards(piece, widths, design)

  const heights = Array<number>(sheet.pieces.reduce((most, { area }) => Math.max(most, area.bottom + 1), 0)).fill(GAP)
  for (const { kind, area } of sheet.pieces) if (kind === 'charts') heights.fill(ROW - 1, area.top, area.bottom + 1)
  const wrapped = new Set<SheetCell>()
  const cells = cellsOf(sheet)
  for (const { row, role } of cells) if (role === 'note') heights[row] = 0
  for (const cell of cells) {
    const { value, row, column, right = column, role } = cell
    let height = LEAST_HEIGHTS[role] ?? ROW
    const room = sumOf(widths, column, right) - (cell.table || cell.tone || role === 'verdict' ? PADDING - 2 : 6)
    if (typeof value === 'string' && (!cell.table || textWidth(value) * 8 > room || value.includes('\n'))) {
      const style = design(cell)
      const lines = linesOf(value, style, room + (cell.table ? PADDING - paddingOf(style) : 0))
      // A formula's text may grow when an input changes.
      if (lines > 1 || cell.source) wrapped.add(cell)
      height = Math.max(
        height,
        lines * style.size * 1.33 + (cell.tone || role === 'verdict' ? 14 : role === 'text' || lines === 1 ? 3 : 6),
      )
    }
    heights[row] = Math.min(TALLEST, Math.max(heights[row] ?? 0, Math.ceil(height)))
  }
  return { widths, heights, wrapped }
}

function linesOf(text: string, style: Style, room: number): number {
  let lines = 0
  for (const paragraph of text.slice(0, 5000).split('\n')) {
    lines++
    if (widthOf(paragraph, style) <= room) continue
    let used = 0
    for (const word of paragraph.split(/(?<= )/)) {
      const width = widthOf(word, style)
      if (used > 0 && used + width > room) [lines, used] = [lines + 1, 0]
      lines += Math.floor((used + width) / room)
      used = (used + width) % room
    }
  }
  return lines
}

/** Gives each card as equal a share as the columns allow. */
function spreadCards({ area, cards }: Piece & { kind: 'figures' }, widths: number[], design: Design): void {
  let from = area.left
  for (const [index, card] of cards.entries()) {
    const later = cards.length - index - 1
    const share = sumOf(widths, from, area.right) / (later + 1)
    let to = from
    while (to < area.right - later && (later === 0 || sumOf(widths, from, to) + (widths[to + 1] ?? 0) / 2 <= share))
      to++
    for (const cell of card) Object.assign(cell, { column: from, right: to })
    const needed = card.map((cell) =>
      cell.role === 'figure' ? Math.min(WIDEST, widthOf(widest(cell), design(cell))) : 0,
    )
    widths[to] = (widths[to] ?? 0) + Math.max(0, Math.max(...needed) - sumOf(widths, from, to))
    from = to + 1
  }
  const spans = cards
    .flatMap((card) => card.slice(0, 1))
    .map(({ column, right = column }) => ({ column, right, width: sumOf(widths, column, right) }))
  const [most, whole] = [Math.max(...spans.map(({ width }) => width)), sumOf(widths, area.left, area.right)]
  const granted = Math.min(1, (whole * EVENING) / Math.max(1, most * spans.length - whole))
  for (const { column, right, width } of spans)
    for (let at = column; at <= right; at++) widths[at] = (widths[at] ?? 0) * (1 + (most / width - 1) * granted)
}
