import type { Cell } from '../types.ts'
import { readDate } from './dates.ts'
import { readNumber } from './numbers.ts'

/** A row that is not empty, with the number that a spreadsheet program shows beside it. */
export interface Row {
  number: number
  cells: Cell[]
}

export interface Layout {
  /** Titles, and a row of units under the header. */
  above: Row[]
  header: Row | undefined
  body: Row[]
  /** Totals and remarks, which would spoil a sum. */
  below: Row[]
}

const UNIT = /^(?:[-–%\p{Sc}]|[([][^\d]{1,12}[)\]]|USD|EUR|GBP|CHF|kg|km|kWh|°C|pcs)$/u
const TOTAL = /^(?:(?:grand )?totals?|totale|totaal|sum|summe|gesamt|合計|合计|итого):?$/i
const SUBTOTAL =
  /^(?:(?:sub-?|grand )?totals?\b|sum$|(?:zwischen|gesamt)?summe\b|gesamt\b|[小合][計计]|итого)|\btotal:?$/i

/**
 * Finds the table among the titles, empty rows and remarks that people put around it. `sums` are the numbers of the rows
 * in which a formula adds up the cells above.
 */
export function findLayout(grid: Cell[][], sums = new Set<number>()): Layout {
  const rows = grid
    .map((cells, index) => ({ number: index + 1, cells }))
    .filter((row) => filled(row).length > 0 && !isFence(row))
  const width =
    commonest(
      rows
        .slice(0, 200)
        .map((row) => filled(row).length)
        .filter((count) => count > 1),
    ) ?? 1
  const start = findStart(rows, width)
  const [first, second] = rows.slice(start, start + 2)
  const header = first && second && isData(first, second) ? undefined : first
  const units = header && second && filled(second).every((cell) => UNIT.test(String(cell))) && width > 1 ? [second] : []
  const from = start + (header ? 1 : 0) + units.length

  let end = rows.length
  const remarks = rows.findLastIndex((row) => filled(row).length > 1) + 1
  // A last row with one cell may be data; only a gap before it makes it a remark.
  if (width > 1 && remarks > from && followsGap(rows, remarks)) end = remarks
  const last = rows[end - 1]
  const isTotal = last && (TOTAL.test(String(filled(last)[0])) || isUnlabelledSum(last, rows.slice(from, end - 1)))
  if (isTotal && end - 1 > from) end--
  const repeatsHeader = isRepeatOf(header)
  const { body = [], below = [] } = Object.groupBy(rows.slice(from), (row, at) =>
    from + at >= end || sums.has(row.number) || repeatsHeader(row) ? 'below' : 'body',
  )
  return { above: [...rows.slice(0, start), ...units], header, body, below }
}

/** A header comes again on each printed page, and where files were joined. In a single column it may be data. */
export function isRepeatOf(header: Row | undefined): (row: Row) => boolean {
  const titles = header && header.cells.findLastIndex((cell) => cell !== null) > 0 ? header.cells : undefined
  return ({ cells }) => !!titles?.every((cell, at) => cell === (cells[at] ?? null))
}

/** A last row that lacks the label which the others have, and in which each figure is the sum of its column. */
function isUnlabelledSum({ cells }: Row, above: Row[]): boolean {
  const first = above[0]?.cells.findIndex((cell) => cell !== null) ?? 0
  if (above.length < 2 || (cells[first] ?? null) !== null || above.some((row) => (row.cells[first] ?? null) === null))
    return false
  return (['.', ','] as const).some((mark) => {
    const amount = (cell: Cell = null): number =>
      typeof cell === 'string' ? Number(readNumber(cell, mark)?.digits) : Number(cell)
    return cells.every(
      (cell, index) =>
        cell === null || Math.abs(above.reduce((sum, row) => sum + amount(row.cells[index]), 0) - amount(cell)) < 0.005,
    )
  })
}

/** Models wrap a CSV file in one. */
function isFence(row: Row): boolean {
  return /^```\w*$/.test(String(row.cells[0])) && filled(row).length === 1
}

/** A row that seems to sum others up. It may as well be data, as "Total Energies" is. */
export function mayBeTotal({ cells }: Pick<Row, 'cells'>): boolean {
  return cells.some((cell) => typeof cell === 'string' && SUBTOTAL.test(cell))
}

function findStart(rows: Row[], width: number): number {
  const start = Math.max(
    0,
    rows.findIndex((row, index) => startsTable(row, rows.slice(index + 1, index + 3), width)),
  )
  const [before, first, second] = [rows[start - 1], rows[start], rows[start + 1]]
  // A header can be narrower than its rows, where a title is blank or a cell holds a stray separator.
  const isHeader = before && filled(before).length > 1 && !filled(before).some(isValue)
  return isHeader && first && second && isData(first, second) ? start - 1 : start
}

function startsTable(row: Row, [next, third]: Row[], width: number): boolean {
  const count = filled(row).length
  // The cell above the row labels is often left empty.
  const lacksCorner = count === width - 1 && row.cells[next?.cells.findIndex((cell) => cell !== null) ?? 0] === null
  if (count < width && !lacksCorner) return false
  // A line such as "Exported; 3 May" can be as wide as the table, but a gap and the real header follow it.
  const headerFollows = next && third && next.number > row.number + 1 && filled(next).length >= count
  return !(headerFollows && !filled(next).some(isValue) && filled(third).some(isValue))
}

/** A first row is data when it has its figures where the next row has them. Years are usual in a header. */
function isData(first: Row, second: Row): boolean {
  const figures = first.cells.filter((cell) => isValue(cell) && !isYear(cell))
  const kind = (cell: Cell = null): string => `${isValue(cell)} ${isDate(cell)}`
  return figures.length > 0 && first.cells.every((cell, index) => kind(cell) === kind(second.cells[index]))
}

export const isYear = (cell: Cell): boolean => /^(?:19|20)\d\d$/.test(String(cell))

export function isValue(cell: Cell): boolean {
  if (typeof cell !== 'string') return typeof cell === 'number'
  return isDate(cell) || !!(readNumber(cell, '.') ?? readNumber(cell, ','))
}

function isDate(cell: Cell): boolean {
  return typeof cell === 'string' && !!(readDate(cell, 'day first') ?? readDate(cell, 'month first'))
}

function followsGap(rows: Row[], index: number): boolean {
  return (rows[index]?.number ?? 0) > (rows[index - 1]?.number ?? 0) + 1
}

export function filled({ cells }: Row): Cell[] {
  return cells.filter((cell) => cell !== null)
}

/** The larger one wins a tie. */
export function commonest(counts: number[]): number | undefined {
  const seen = new Map<number, number>()
  for (const count of counts) seen.set(count, (seen.get(count) ?? 0) + 1)
  return [...seen].sort(([a, timesA], [b, timesB]) => timesB - timesA || b - a)[0]?.[0]
}
