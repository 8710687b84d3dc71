import type { Cell } from '../types.ts'

/** The first column of a table and the one after its last. */
export type Columns = [from: number, to: number]

/**
 * The tables that stand side by side on a sheet. An empty column alone does not part two, since people also use one
 * as a spacer: what is right of it must start or end on rows of its own, and begin with words.
 */
export function findTables(grid: Cell[][]): Columns[] {
  const used: boolean[] = []
  grid.forEach((cells) => cells.forEach((cell, index) => cell !== null && (used[index] = true)))
  const starts = used.flatMap((_, index) => (used[index - 1] ? [] : index))
  const tables: Columns[] = [[0, Infinity]]
  // Each look costs a pass over the rows.
  for (const [at, start] of starts.slice(0, 20).entries()) {
    const before = tables.at(-1)
    if (at === 0 || !before) continue
    const [left, right] = [extentOf(grid, [before[0], start]), extentOf(grid, [start, starts[at + 1] ?? Infinity])]
    if (!left || !right || typeof grid[right.top]?.[start] !== 'string') continue
    const [higher, lower] = [Math.abs(left.top - right.top), Math.abs(left.bottom - right.bottom)]
    // A row more or less is a header of two rows or a total, unless the rows differ at both ends.
    if (higher + lower < 2 || (!left.hasFigures && higher < 2)) continue
    before[1] = start
    tables.push([start, Infinity])
  }
  return tables
}

/** The first and the last row that has several cells in these columns. */
function extentOf(
  grid: Cell[][],
  [from, to]: Columns,
): { top: number; bottom: number; hasFigures: boolean } | undefined {
  const isRow = (cells: Cell[] = []): boolean => cells.slice(from, to).filter((cell) => cell !== null).length > 1
  const [top, bottom] = [grid.findIndex(isRow), grid.findLastIndex(isRow)]
  if (top === bottom) return undefined
  const hasFigures = grid.some((cells) => cells.slice(from, to).some((cell) => /^\W*\d/.test(String(cell))))
  return { top, bottom, hasFigures }
}

/** The grid with every other column emptied, so that its cells keep their places. */
export function keepColumns(grid: Cell[][], [from, to]: Columns): Cell[][] {
  return grid.map((cells) => cells.slice(0, to).map((cell, index) => (index < from ? null : cell)))
}
