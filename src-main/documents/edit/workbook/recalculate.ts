// Only the formulas that an edit reaches are calculated again, so that all others keep the values that Excel gave them.
import { calculate, canCalculate, tryFormula, withoutNames } from '../../formulas/calculate.ts'
import { resolveFields } from '../../formulas/fields.ts'
import { CIRCULAR, NOT_CALCULATED } from '../../formulas/results.ts'
import {
  type Area,
  areaAt,
  areaOf,
  everyNode,
  type Expression,
  FormulaFault,
  isOneCell,
  overlap,
} from '../../formulas/syntax.ts'
import type { Cell } from '../../types.ts'
import type { Binder } from '../../write/sheets/bind.ts'
import { faultInResult, takeResults, toCalculate } from '../../write/sheets/build.ts'
import { valueElement } from '../../write/sheets/file/cell.ts'
import type { Sheet } from '../../write/sheets/types.ts'
import { change, type OwnSheet, type OwnWorkbook, sheetNamed } from './open.ts'
import { filledBy, type SetCell } from './set-cells.ts'
import type { StoredCell } from './sheet-part.ts'

interface OwnFormula {
  sheet: OwnSheet
  cell: StoredCell
  /** Missing where the formula is not understood. */
  expression?: Expression
  reads: { sheet?: OwnSheet; area: Area }[]
  isCalculable: boolean
}

export interface Recalculated {
  changed: (Pick<SetCell, 'sheet' | 'cell'> & { before: Cell })[]
  /** The formulas whose results are left to the spreadsheet program. */
  open: Pick<SetCell, 'sheet' | 'cell'>[]
}

const DATE_FUNCTION = /\b(?:DATE\w*|YEAR\w*|MONTH|DAY|WEEK\w+|EDATE|EOMONTH|\w*WORKDAYS?|TODAY|NOW|TEXT)\(/i
/** What these read cannot be told from the formula. */
const ROAMING = /\b(?:OFFSET|INDIRECT)\(/i

/** Calculates the `added` sheets too. With `everything`, no stored value is trusted. */
export async function recalculate(
  book: OwnWorkbook,
  set: SetCell[],
  added: Sheet[],
  binder: Binder,
  everything: boolean,
): Promise<Recalculated> {
  const formulas = book.sheets.flatMap((sheet) => formulasIn(book, sheet, binder))
  const isSeed = ({ cell, isCalculable }: OwnFormula): boolean =>
    everything || cell.value === null || (set.length > 0 && isCalculable && ROAMING.test(cell.formula ?? ''))
  const stale = reached(formulas, formulas.filter(isSeed), set)
  const wanted = Map.groupBy(stale, ({ sheet }) => sheet)
  const results = await calculate({
    names: binder.names,
    sheets: [
      ...book.sheets.map((sheet) => ({
        name: sheet.name,
        values: sheet.grid.map((cells) => cells.map(({ value }) => value)),
        formulas: (wanted.get(sheet) ?? []).map(({ cell, expression, isCalculable }) => ({
          ...cell,
          expression: isCalculable ? expression : undefined,
        })),
      })),
      ...added.map(toCalculate),
    ],
  })
  takeResults(added, results.slice(book.sheets.length), binder)
  const resultOf = new Map(
    book.sheets.flatMap((sheet, index) =>
      (wanted.get(sheet) ?? []).map((one, at) => [one, results[index]?.[at] ?? null]),
    ),
  )
  const typedIn = new Set(set.map(({ cell }) => cell))
  for (const [{ sheet, cell }, result] of resultOf) {
    const cause = typedIn.has(cell) && result === CIRCULAR && faultInResult(result)
    if (cause) binder.fault({ ...cell, sheet: sheet.name }, `=${cell.formula}`, cause)
  }
  const open = new Set(
    reached(
      stale,
      stale.filter((one) => [CIRCULAR, NOT_CALCULATED].includes(String(resultOf.get(one)))),
      [],
    ),
  )
  const changed = stale.flatMap((one) => {
    const { sheet, cell } = one
    const [before, value] = [cell.value, open.has(one) ? null : (resultOf.get(one) ?? null)]
    const isSame =
      typeof before === 'number' && typeof value === 'number'
        ? Math.abs(before - value) <= Math.abs(value) * 1e-13
        : before === value
    if (isSame) return []
    cell.value = value
    change(sheet, cell, { value: valueElement(value, true) })
    return value === null ? [] : { sheet, cell, before }
  })
  const unknown = set.length === 0 ? [] : formulas.filter((one) => !one.expression && !resultOf.has(one))
  return { changed, open: [...open, ...unknown] }
}

function formulasIn(book: OwnWorkbook, sheet: OwnSheet, { regions, names, sheets }: Binder): OwnFormula[] {
  const hidesRows = /<(?:\w+:)?row [^>]*hidden="(?:1|true)"/.test(sheet.part)
  const known = new Set(sheets.map((name) => name.toLowerCase()))
  return sheet.grid.flat().flatMap((cell) => {
    const { formula } = cell
    if (formula === undefined) return []
    let expression = tryFormula(formula)
    try {
      const region = sheet.tables.find(({ whole }) => overlap(whole, areaAt(cell)))
      expression &&= withoutNames(resolveFields(expression, { ...cell, sheet: sheet.name, region }, regions), names)
    } catch (error) {
      if (!(error instanceof FormulaFault)) throw error
      expression = undefined
    }
    const references = (expression ? everyNode(expression) : []).filter((node) => node.kind === 'cells')
    // The engine knows neither hidden rows nor the calendar that starts in 1904.
    const isBeyond =
      (hidesRows && /SUBTOTAL\(/i.test(formula)) ||
      (book.from1904 && DATE_FUNCTION.test(formula)) ||
      !isOneCell(filledBy(cell))
    const isHere = references.every((node) => node.sheet === undefined || known.has(node.sheet.toLowerCase()))
    const reads = references.map((node) => ({
      sheet: node.sheet === undefined ? sheet : sheetNamed(book, node.sheet),
      area: areaOf(node.text),
    }))
    return {
      sheet,
      cell,
      expression,
      reads,
      isCalculable: !!expression && isHere && !isBeyond && canCalculate(expression),
    }
  })
}

/** The seeds, and each formula that reads one of them or a cell that was set, however indirectly. */
function reached(formulas: OwnFormula[], seeds: OwnFormula[], set: SetCell[]): OwnFormula[] {
  const keyOf = (sheet: OwnSheet | undefined, area: Area): string =>
    `${sheet?.path} ${area.top} ${area.left} ${area.bottom} ${area.right}`
  // Many formulas read the same range, and each range is looked at only until it is hit.
  const readers = new Map<string, { sheet?: OwnSheet; area: Area; formulas: OwnFormula[] }>()
  for (const formula of formulas) {
    for (const read of formula.reads) {
      const entry = readers.get(keyOf(read.sheet, read.area)) ?? { ...read, formulas: [] }
      entry.formulas.push(formula)
      readers.set(keyOf(read.sheet, read.area), entry)
    }
  }
  const ranges = new Set([...readers.values()].filter(({ area }) => !isOneCell(area)))
  const found = new Set(seeds)
  const queue: Pick<SetCell, 'sheet' | 'cell'>[] = [...set, ...seeds]
  for (const { sheet, cell } of queue) {
    const area = filledBy(cell)
    const hit = [...(isOneCell(area) ? ranges : readers.values())].filter(
      (range) => range.sheet === sheet && overlap(range.area, area),
    )
    for (const range of hit) ranges.delete(range)
    for (const formula of [...hit, readers.get(keyOf(sheet, area))].flatMap((entry) => entry?.formulas ?? [])) {
      if (!found.has(formula)) queue.push(formula)
      found.add(formula)
    }
  }
  return formulas.filter((formula) => found.has(formula))
}
