import { filled, isValue, isYear, type Row } from './layout.ts'

/** The rows of a table with its titles, counted from 0, and how many cells its header has. */
export interface Stacked {
  from: number
  to: number
  width: number
}

/** Each table costs a pass over the rows. */
const MOST_STACKED = 50
const NO_VALUE = /^(?:n\/?a|none|null|tb[acd]|unknown|pending|\P{L}*)$/iu

/**
 * The tables that stand below each other. A further one starts after an empty row, with a header of its own. The same
 * header without a title only continues a table, as on a new printed page. The main table comes first.
 */
export function findStacked(rows: Iterable<Row>): { tables: Stacked[]; cautions: string[] } {
  const tables: Stacked[] = []
  let [titlesFrom, header, length]: [number | undefined, string, number] = [0, '', 0]
  function consider([row, ...ahead]: Row[]): void {
    if (!row || titlesFrom === undefined || filled(row).length < 2) return
    const [last, cells] = [tables.at(-1), filled(row).join('\0')]
    // A few lines of facts above a table look like a header with one row.
    const below = (last ? [1] : [1, 2]).map((step) => ahead.find(({ number }) => number === row.number + step))
    if (isHeader(row, below) && (cells !== header || titlesFrom < row.number - 1)) {
      if (last) last.to = titlesFrom
      tables.push({ from: last ? titlesFrom : 0, to: Infinity, width: filled(row).length })
      header = cells
    }
    titlesFrom = undefined
  }
  // The rows may be streamed, so only three are held.
  const held: Row[] = []
  function step(): void {
    const number = held[0]?.number ?? 0
    if (number > length + 1) titlesFrom = number - 1
    length = number
    if (titlesFrom !== undefined && tables.length <= MOST_STACKED) consider(held)
    held.shift()
  }
  for (const row of rows) if (row.cells.some((cell) => cell !== null) && held.push(row) === 3) step()
  while (held.length > 0) step()

  const whole = { from: 0, to: Infinity, width: 0 }
  if (tables.length > MOST_STACKED)
    return {
      tables: [whole],
      cautions: [`More than ${MOST_STACKED} tables stand below each other. They were read as one.`],
    }
  const cellsOf = ({ from, to, width }: Stacked): number => (Math.min(to, length) - from) * width
  const [largest] = tables.toSorted((a, b) => cellsOf(b) - cellsOf(a))
  // Among tables of one shape, the first is the main one whatever its length.
  const main = tables.find(({ width }) => width === largest?.width) ?? whole
  return { tables: [main, ...tables.filter((table) => table !== main)], cautions: [] }
}

/** A header has no figures but years, and a word or a run of years in it stands above figures. */
function isHeader({ cells }: Row, below: (Row | undefined)[]): boolean {
  if (cells.some((cell) => isValue(cell) && !isYear(cell))) return false
  return cells.some((cell, at) => {
    const isTitle = isYear(cell) ? Number(cells[at + 1]) === Number(cell) + 1 : !NO_VALUE.test(String(cell))
    return isTitle && below.every((row) => isValue(row?.cells[at] ?? null))
  })
}
