import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { initSync, Model } from '@ironcalc/wasm'
import type { Cell } from '../types.ts'

/** Rows and columns are counted from 0. A formula is written as in Excel, in English and without its `=`. */
export interface Formula {
  row: number
  column: number
  formula: string
}

export interface Calculation {
  sheets: { name: string; values: Cell[][]; formulas: Formula[] }[]
  /** What each of the workbook's names refers to, such as `Inputs!$B$2`. */
  names?: Record<string, string>
}

/** The engine's kinds of cell, as Excel's TYPE function numbers them. */
const [NUMBER, LOGICAL] = [1, 4]
/** The engine gives a number only as text, so this format makes it give every digit. */
const ALL_DIGITS = '0.00000000000000E+00'

initSync({ module: readFileSync(createRequire(import.meta.url).resolve('@ironcalc/wasm/wasm_bg.wasm')) })

/** Each formula's result, by sheet and in the order given. One that fails gives its error, such as `#DIV/0!`. */
export function calculate({ sheets, names = {} }: Calculation): Cell[][] {
  const model = new Model('Workbook', 'en', 'UTC', 'en')
  try {
    model.pauseEvaluation()
    for (const [sheet, { name }] of sheets.entries()) {
      if (sheet > 0) model.newSheet()
      model.renameSheet(sheet, name)
    }
    for (const [name, reference] of Object.entries(names)) {
      try {
        model.newDefinedName(name, undefined, reference)
      } catch {
        // The engine takes only names of cells. A formula that uses another gives #NAME?.
      }
    }
    for (const [sheet, { values, formulas }] of sheets.entries()) {
      values.forEach((cells, row) =>
        cells.forEach((value, column) => {
          if (value !== null)
            model.setUserInput(sheet, row + 1, column + 1, typeof value === 'string' ? `'${value}` : String(value))
        }),
      )
      for (const { row, column, formula } of formulas) model.setUserInput(sheet, row + 1, column + 1, `=${formula}`)
      for (const { row, column } of formulas)
        model.updateRangeStyle({ sheet, row: row + 1, column: column + 1, width: 1, height: 1 }, 'num_fmt', ALL_DIGITS)
    }
    model.resumeEvaluation()
    model.evaluate()
    return sheets.map(({ formulas }, sheet) =>
      formulas.map(({ row, column }) => {
        const [type, text] = [
          model.getCellType(sheet, row + 1, column + 1),
          model.getFormattedCellValue(sheet, row + 1, column + 1),
        ]
        return type === NUMBER ? Number(text) : type === LOGICAL ? text === 'TRUE' : text
      }),
    )
  } finally {
    model.free()
  }
}
