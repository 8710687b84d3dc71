// The steps that a new workbook and sheets added to the user's own have in common.
import type { Calculation } from '../../formulas/calculate.ts'
import { CIRCULAR, NOT_CALCULATED } from '../../formulas/results.ts'
import { areaAt, type Expression, placesIn } from '../../formulas/syntax.ts'
import type { Cell, WriteReport } from '../../types.ts'
import type { Binder } from './bind.ts'
import { type CellReader, drawCharts } from './charts.ts'
import { appendSheets } from './file/workbook.ts'
import type { Workshop } from './file/worksheet.ts'
import { inferFormats } from './formats.ts'
import { createGrids, gridOf } from './grids.ts'
import { findingsIn, resultsOf } from './report.ts'
import { cellsOf, type Sheet, type SheetCell } from './types.ts'

export const formulasOf = (sheet: Sheet): SheetCell[] => cellsOf(sheet).filter(({ expression }) => expression)

export function toCalculate(sheet: Sheet): Calculation['sheets'][number] {
  return {
    name: sheet.name,
    values: gridOf(sheet).map((cells) => cells.map(({ value }) => value)),
    formulas: formulasOf(sheet),
  }
}

/** A file cannot hold these results, and Excel would warn of such a formula or refuse it. */
export function faultInResult(result: Cell): string | undefined {
  if (result === CIRCULAR) return 'depends on a formula that needs its own result'
  return result === NOT_CALCULATED ? 'cannot be calculated: check the number and kind of its arguments' : undefined
}

/** `results` are those of each sheet's formulas. */
export function takeResults(sheets: Sheet[], results: Cell[][], binder: Binder): void {
  for (const [index, sheet] of sheets.entries()) {
    for (const [at, cell] of formulasOf(sheet).entries()) {
      cell.value = results[index]?.[at] ?? null
      const cause = faultInResult(cell.value)
      if (cause) binder.fault({ ...cell, sheet: sheet.name }, `=${cell.source?.text}`, cause)
    }
  }
}

/** Formats, draws and writes the calculated sheets. `readOthers` reads the sheets that the workbook had before. */
export function finishSheets(
  sheets: Sheet[],
  names: Map<string, Expression>,
  workshop: Workshop,
  readOthers?: CellReader,
): WriteReport {
  const { binder } = workshop
  const grids = createGrids(sheets)
  const read: CellReader = (sheet, area) =>
    readOthers && !grids.has(sheet)
      ? readOthers(sheet, area)
      : placesIn(area).map((place) => grids.within(sheet, areaAt(place))[0] ?? { value: null })
  inferFormats(sheets, read, binder.names)
  const figures = drawCharts(sheets, binder, read, new Set(binder.sheets.map((name) => name.toLowerCase())))
  appendSheets([...sheets, ...figures], names, workshop)
  binder.finish()
  const { errors, doubts } = findingsIn(sheets, grids)
  const isPlain = sheets.every((sheet) => sheet.pieces.length <= 1 && formulasOf(sheet).length === 0)
  return { remarks: [...errors, ...doubts, ...(isPlain ? [] : [resultsOf(sheets)])], overflows: errors.length > 0 }
}
