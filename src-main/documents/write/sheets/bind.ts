import { MusterError } from '../../../contract/errors.ts'
import { clip, count } from '../../../contract/format.ts'
import type { Names } from '../../formulas/calculate.ts'
import { checkFormula, checkOneValue, wayOutside } from '../../formulas/check.ts'
import { type Region, resolveFields, type Standpoint } from '../../formulas/fields.ts'
import {
  addressOf,
  copied,
  type Expression,
  FormulaFault,
  parseFormula,
  PINNED,
  type Place,
  rangeOf,
} from '../../formulas/syntax.ts'
import { isNumberFormat } from './draft/values.ts'
import { cellsOf, type Sheet, tablesOf } from './types.ts'

const FAULTS_LISTED = 12
const NAME = /^(?!(?:[a-z]{1,3}\d+|r\d*|c\d*|r\d*c\d*|true|false)$)[\p{L}_][\p{L}\d_]{0,200}$/iu

export const reachesOutside = (way: string): string => `reaches outside the workbook (${way})`

/** What formulas can refer to. */
export interface Book {
  sheets: string[]
  names: Names
  regions: Region[]
}

/** Turns what authors wrote into sound formulas. It gathers the faults, so that one answer names them all. */
export interface Binder extends Book {
  /** `origin` is the cell that the formula was written for. It gives nothing for a formula with a fault. */
  bind: (text: string, from: Standpoint, origin?: Place) => Expression | undefined
  /** Like `bind`, for a formula whose result fills one cell. */
  bindCell: Binder['bind']
  fault: (from: Standpoint, subject: string, cause: string) => void
  /** Throws if there were faults. */
  finish: () => void
}

export function createBinder(book: Book): Binder {
  const parsed = new Map<string, Expression>()
  /** By their cause, since a filled formula has the same one in each row. */
  const faults = new Map<string, string>()
  const fault: Binder['fault'] = (from, subject, cause) => {
    if (!faults.has(cause)) faults.set(cause, `${from.sheet}!${addressOf(from)}: ${clip(subject, 120)} ${cause}.`)
  }
  const binding =
    (isCell: boolean): Binder['bind'] =>
    (text, from, origin = from) => {
      try {
        const way = !parsed.has(text) && wayOutside(text)
        if (way) throw new FormulaFault(reachesOutside(way))
        const written = parsed.get(text) ?? parseFormula(text)
        if (origin !== from) parsed.set(text, written)
        const expression = resolveFields(copied(written, origin, from), from, book.regions)
        checkFormula(expression, book.sheets, book.names)
        if (isCell) checkOneValue(expression, book.names)
        return expression
      } catch (error) {
        if (!(error instanceof FormulaFault)) throw error
        fault(from, `=${text}`, error.message)
        return undefined
      }
    }
  return {
    ...book,
    bind: binding(false),
    bindCell: binding(true),
    fault,
    finish() {
      if (faults.size === 0) return
      const more = faults.size > FAULTS_LISTED ? [`(${count(faults.size - FAULTS_LISTED, 'more fault')})`] : []
      const lines = ['The workbook was not written.', ...[...faults.values()].slice(0, FAULTS_LISTED), ...more]
      throw new MusterError('invalid', lines.join('\n'), 'Mend these cells.')
    },
  }
}

/** Makes the sheets, their tables and their names known, and gives the names that are new. */
export function declare(sheets: Sheet[], binder: Binder): Map<string, Expression> {
  const added = new Map<string, Expression>()
  for (const sheet of sheets) {
    binder.sheets.push(sheet.name)
    binder.regions.push(...tablesOf(sheet))
    for (const {
      area,
      settings: { name, format },
    } of tablesOf(sheet).flatMap(({ scopes }) => scopes)) {
      const from = { sheet: sheet.name, row: area.top, column: area.left }
      if (format && !isNumberFormat(format))
        binder.fault(
          from,
          `format=${format}`,
          'is no number format of Excel, such as "$#,##0.00", "0.0%" or "d mmm yyyy": words go in double quotes',
        )
      if (name === undefined) continue
      if (!NAME.test(name)) binder.fault(from, `name=${name}`, 'must be one word that cannot be taken for a cell')
      else if (binder.names.has(name.toLowerCase()))
        binder.fault(from, `name=${name}`, 'is already the name of another cell')
      const cells: Expression = { kind: 'cells', sheet: sheet.name, text: rangeOf(area, PINNED) }
      binder.names.set(name.toLowerCase(), cells)
      added.set(name, cells)
    }
  }
  return added
}

export function bindCells(sheet: Sheet, binder: Binder): void {
  for (const cell of cellsOf(sheet)) {
    const { source, row, column, table } = cell
    const from = { sheet: sheet.name, row, column, region: table }
    if (source) cell.expression = binder.bindCell(source.text, from, source)
    if (!table && cell.format && !isNumberFormat(cell.format))
      binder.fault(from, `format=${cell.format}`, 'is no number format of Excel')
  }
}
