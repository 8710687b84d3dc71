import type { Cell } from '../types.ts'
import { filled, isValue, isYear, type Row } from './layout.ts'

/** The rows of a table with its titles, counted from 0, and how many cells its header has. */
interface Stacked {
  from: number
  to: number
  width: number
}

const NO_VALUE = /^(?:n\/?a|none|null|tb[acd]|unknown|pending|\P{L}*)$/iu

/**
 * The tables that stand below each other. A further one starts after an empty row, with a header of its own. The same
 * header without a title only continues a table, as on a new printed page. The main table comes first.
 */
export function findStacked(grid: Cell[][]): Stacked[] {
  const rowAt = (index: number): Row => ({ number: index + 1, cells: grid[index] ?? [] })
  const widthAt = (index: number): number => filled(rowAt(index)).length
  const tables: Stacked[] = []
  let [titlesFrom, header]: [number | undefined, string] = [0, '']
  for (let index = 0; index < grid.length; index++) {
    const width = widthAt(index)
    if (width === 0) titlesFrom = index + 1
    if (width < 2 || titlesFrom === undefined) continue
    const [last, cells] = [tables.at(-1), filled(rowAt(index)).join('\0')]
    // A few lines of facts above a table look like a header with one row.
    const below = last ? [rowAt(index + 1)] : [rowAt(index + 1), rowAt(index + 2)]
    if (isHeader(rowAt(index), below) && (cells !== header || titlesFrom < index)) {
      if (last) last.to = titlesFrom
      tables.push({ from: last ? titlesFrom : 0, to: Infinity, width })
      header = cells
    }
    titlesFrom = undefined
  }
  const cellsOf = ({ from, to, width }: Stacked): number => (Math.min(to, grid.length) - from) * width
  const [largest] = tables.toSorted((a, b) => cellsOf(b) - cellsOf(a))
  // Among tables of one shape, the first is the main one whatever its length.
  const main = tables.find(({ width }) => width === largest?.width) ?? { from: 0, to: Infinity, width: 0 }
  return [main, ...tables.filter((table) => table !== main)]
}

/** A header has no figures but years, and a word or a run of years in it stands above figures. */
function isHeader({ cells }: Row, below: Row[]): boolean {
  if (cells.some((cell) => isValue(cell) && !isYear(cell))) return false
  return cells.some((cell, at) => {
    const isTitle = isYear(cell) ? Number(cells[at + 1]) === Number(cell) + 1 : !NO_VALUE.test(String(cell))
    return isTitle && below.every((row) => isValue(row.cells[at] ?? null))
  })
}
