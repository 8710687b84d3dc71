import type { Area } from '../../formulas/syntax.ts'
import { cellsOf, type Sheet, type SheetCell } from './types.ts'

/** Finds the cells of new sheets by their place. */
export interface Grids {
  has: (sheet: string) => boolean
  /** Row by row. */
  within: (sheet: string, area: Area) => SheetCell[]
}

/** By row and column, with holes. */
export function gridOf(sheet: Sheet): SheetCell[][] {
  const grid: SheetCell[][] = []
  for (const cell of cellsOf(sheet)) (grid[cell.row] ??= [])[cell.column] = cell
  return grid
}

export function createGrids(sheets: Sheet[]): Grids {
  const grids = new Map(sheets.map((sheet) => [sheet.name.toLowerCase(), gridOf(sheet)]))
  return {
    has: (sheet) => grids.has(sheet.toLowerCase()),
    within: (sheet, { top, left, bottom, right }) =>
      (grids.get(sheet.toLowerCase()) ?? []).slice(top, bottom + 1).flatMap((cells) => cells.slice(left, right + 1)),
  }
}
