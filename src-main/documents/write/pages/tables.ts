import { mix } from '../../../contract/color.ts'
import { type Inline, plainText, splitLines, type TableBlock } from '../markdown/blocks.ts'
import { isRightToLeft } from '../scripts.ts'
import { type Cell, type Element, type Grid, type Room, sum, text } from './elements.ts'
import { heightOf, widthOf } from './measure.ts'
import { spaceAround, writingLine } from './panels.ts'

/** Below this, a table is better turned to landscape. */
const COMFORTABLE = 7.5
const SMALLEST = 7
/** In ems. A longer word, such as an address, may break. */
const LONGEST_WORD = 13
const UNBROKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu

/** The widths, in ems, that keep a column's words whole and that keep its cells on one line. */
interface Need {
  least: number
  most: number
}

const paddingAt = (size: number): number => (size < 9 ? 3 : 6)
const isTick = (cell: Inline[] = []): boolean => cell.length === 1 && cell[0]?.tick !== undefined
const isEmpty = (cell: Inline[]): boolean => cell.every(({ blank }) => blank)
const leastWidth = (needs: Need[], size: number): number =>
  sum(needs.map(({ least }) => least * size + 2 * paddingAt(size)))

export function needsLandscape(table: TableBlock, room: Room): boolean {
  return table.columns.length > 5 && leastWidth(needsOf(table, room), COMFORTABLE) > room.width
}

/** No word or figure is broken: the text shrinks, and then the columns go into several tables that repeat the first. */
export function tableElements(table: TableBlock, room: Room): Element[] {
  const needs = needsOf(table, room)
  const groups: number[][] = [[0]]
  const pick = <Item>(items: Item[], group: number[]): Item[] => group.flatMap((at) => items.slice(at, at + 1))
  const parts = Math.ceil(leastWidth(needs, SMALLEST) / room.width)
  for (let at = 1; at < needs.length; at++) {
    const group = groups.at(-1) ?? []
    const isFull =
      leastWidth(pick(needs, [...group, at]), SMALLEST) > room.width || group.length > needs.length / parts + 1
    if (isFull && group.length > 1) groups.push([0, at])
    else group.push(at)
  }
  const grids = groups.map((group) => {
    const part = { ...table, columns: pick(table.columns, group), rows: table.rows.map((row) => pick(row, group)) }
    return gridOf(part, pick(needs, group), room)
  })
  return table.caption.length > 0 ? [text('caption', table.caption, { keep: true }), ...grids] : grids
}

function needsOf({ rows, columns }: TableBlock, { styles }: Room): Need[] {
  // Bold is a little wider, so measuring in it leaves room for the differences between programs.
  const style = { font: styles['Table Text'].font, size: 1, bold: true }
  const longest = (lines: Inline[][]): number => {
    const sample = [...lines].sort((a, b) => plainText(b).length - plainText(a).length).slice(0, 12)
    return Math.max(1, ...sample.map((line) => widthOf(line, style))) + 0.15
  }
  return columns.map(({ align }, at) => {
    const [header = [], ...body] = rows.map((row) => splitLines((row[at] ?? []).filter(({ blank }) => !blank)))
    const words = (line: Inline[]): Inline[][] =>
      line.flatMap((span) =>
        span.math ? [[span]] : (span.text.match(UNBROKEN) ?? []).map((text) => [{ ...span, text }]),
      )
    const isFigure = (line: Inline[]): boolean => /^\D{0,4}\d[^\p{L}]*\p{L}{0,4}$/u.test(plainText(line))
    const pieces = [...header.flatMap(words), ...body.flat().flatMap((line) => (isFigure(line) ? [line] : words(line)))]
    // Where there are few columns, a short header stays on one line.
    if (columns.length <= 5) pieces.push(...header.filter((line) => plainText(line).length <= 14))
    const least = Math.min(longest(pieces), align === 'end' ? Infinity : LONGEST_WORD)
    const isValue = at === 1 && columns.length === 2 && header.flat().length === 0
    const isToFillIn = body.every((lines) => lines.flat().length === 0)
    return {
      least,
      most: Math.max(least, longest(body.flat()), Math.min(longest(header), 9), isToFillIn ? 11 : 0, isValue ? 30 : 0),
    }
  })
}

/** Short columns get all that they ask for. Long ones share the rest, by the root of their length. */
function widthsOf(needs: Need[], size: number, width: number): number[] {
  const at = (level: number): number[] =>
    needs.map(
      ({ least, most }) => Math.max(least, Math.min(most, level * Math.sqrt(most))) * size + 2 * paddingAt(size),
    )
  let level = 12
  while (level > 0 && sum(at(level)) > width) level -= 0.1
  const widths = at(level)
  return widths.map((one) => (one * width) / sum(widths))
}

function gridOf(table: TableBlock, needs: Need[], room: Room): Grid {
  const { theme, styles, width } = room
  let size = styles['Table Text'].size
  while (size > SMALLEST && leastWidth(needs, size) > width * (size > 9 ? 0.75 : 1)) size -= 0.5
  const [header = [], ...body] = table.rows
  const ticks = table.columns.map((_, at) => isTick(body[0]?.[at]))
  const tickWidth = Math.max(3, ...needs.filter((_, at) => ticks[at]).map(({ least }) => least))
  // The author's widths give way only to keep words whole. Columns of tick boxes are equal, and leave the rest to words.
  const wanted = needs.map(({ least, most }, at): Need => {
    const asked = ((table.columns[at]?.share ?? 0) * width - 2 * paddingAt(size)) / size
    if (table.sized) return { least, most: Math.max(least, asked) }
    return ticks[at] ? { least, most: tickWidth } : { least, most: ticks.includes(true) && at === 0 ? 60 : most }
  })
  const widths = widthsOf(wanted, size, width)
  const hasHeader = !header.every(isEmpty) || body.length === 0
  const isToFillIn = table.columns.some((_, at) => body.length > 0 && body.every((row) => isEmpty(row[at] ?? [])))
  // A table to write in is printed, so its header takes little ink.
  const isLight = isToFillIn || ticks.includes(true)
  const rtl = isRightToLeft(table)
  const line = isToFillIn ? writingLine(theme) : { color: theme.rule, width: 0.5 }
  const [across, down] = [paddingAt(size), size * 0.36]

  function cell(spans: Inline[], at: number, row: number | 'header'): Cell {
    const isTotal = table.total && row === body.length - 1
    const isLabel = !hasHeader && at === 0
    const isStriped = row !== 'header' && row % 2 === 1 && hasHeader && body.length > 4 && !isToFillIn
    const name = row === 'header' ? '' : `${plainText(body[row]?.[0] ?? [])} ${plainText(header[at] ?? [])}`
    const shown = spans.map((span) => ({
      ...span,
      ...((row === 'header' || isLabel) && { bold: true }),
      ...(isTick(spans) && { name }),
    }))
    const content: Element =
      isToFillIn && row !== 'header' && isEmpty(spans)
        ? {
            kind: 'input',
            width: (widths[at] ?? 0) - 2 * across,
            height: 17,
            description: plainText(header[at] ?? []) || plainText(body[row]?.[0] ?? []),
          }
        : text('Table Text', shown, {
            size,
            rtl,
            align:
              isTick(spans) || (row === 'header' && ticks[at])
                ? 'center'
                : hasHeader
                  ? table.columns[at]?.align
                  : 'start',
            color: row === 'header' ? (isLight ? theme.heading : '#ffffff') : undefined,
          })
    const top = isTotal ? { color: theme.heading, width: 1 } : line
    const bottom = table.total && row === body.length - 2 ? { color: theme.heading, width: 1 } : line
    return {
      elements: [content],
      padding: [down, across, down, across],
      middle: row === 'header' || isToFillIn,
      fill:
        row === 'header' && !isLight
          ? theme.heading
          : row === 'header' || isTotal || isLabel
            ? theme.tint
            : isStriped
              ? mix(theme.tint, '#ffffff', 0.4)
              : undefined,
      borders: row === 'header' && !isLight ? {} : { top, bottom, ...(isToFillIn && { start: line, end: line }) },
    }
  }

  const rows = body.map((cells, row) => cells.map((spans, at) => cell(spans, at, row)))
  if (hasHeader) rows.unshift(header.map((spans, at) => cell(spans, at, 'header')))
  const grid: Grid = { kind: 'grid', widths, rows, header: hasHeader, rtl, before: 4, after: spaceAround(room) }
  const heights = rows.map((row) => heightOf([{ ...grid, rows: [row] }], room))
  return { ...grid, whole: sum(heights) < room.height * 0.3, splits: heights.some((one) => one > room.height * 0.6) }
}
