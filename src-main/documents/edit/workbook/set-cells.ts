import { MusterError } from '../../../contract/errors.ts'
import { tryFormula, withoutNames } from '../../formulas/calculate.ts'
import {
  addressOf,
  type Area,
  areaAt,
  areaOf,
  isOneCell,
  isOnSheet,
  overlap,
  type Place,
  printFormula,
  rangeOf,
} from '../../formulas/syntax.ts'
import type { Cell } from '../../types.ts'
import { xml } from '../../write/office/xml.ts'
import type { Binder } from '../../write/sheets/bind.ts'
import { isDateFormat, readValue, type Typed } from '../../write/sheets/draft/values.ts'
import { formulaElement, LONGEST_TEXT, valueElement } from '../../write/sheets/file/cell.ts'
import { attributeIn, elementPattern } from '../../write/sheets/file/patch.ts'
import type { Styles } from '../../write/sheets/file/styles.ts'
import { workbookPath } from '../../write/sheets/file/workbook.ts'
import { change, type OwnSheet, type OwnWorkbook, sheetNamed } from './open.ts'
import type { StoredCell } from './sheet-part.ts'

/** The days between the starts of Excel's two calendars. */
const DAYS_TO_1904 = 1462

export interface CellEdit {
  /** `Sheet!B2`, `B2` on the first sheet, or the name of a cell. */
  at: string
  /** A text that starts with `=` is a formula, unless an apostrophe stands before it. Null or an empty text clears the cell. */
  value: Cell
}

export interface SetCell {
  sheet: OwnSheet
  cell: StoredCell
  before: Pick<StoredCell, 'value' | 'formula'>
}

export function setCells(book: OwnWorkbook, edits: CellEdit[], binder: Binder, styles: Styles): SetCell[] {
  const targets = edits
    .map((edit) => ({ ...edit, ...locate(book, edit.at) }))
    .sort((a, b) => a.place.row - b.place.row || a.place.column - b.place.column)
  const obstacles = new Map([...new Set(targets.map(({ sheet }) => sheet))].map((sheet) => [sheet, obstaclesIn(sheet)]))
  for (const { sheet, place, value } of targets) if (value !== null) growTable(book, sheet, place)
  return targets.map(({ sheet, place, value }) => {
    const from = {
      ...place,
      sheet: sheet.name,
      region: sheet.tables.find(({ whole }) => overlap(whole, areaAt(place))),
    }
    const obstacle = obstacles
      .get(sheet)
      ?.find(({ area, free }) => overlap(area, areaAt(place)) && free !== addressOf(place))
    if (obstacle) binder.fault(from, 'This cell', obstacle.cause)
    const cell = ((sheet.grid[place.row] ??= [])[place.column] ??= { ...place, value: null })
    const before = { value: cell.value, formula: cell.formula }
    if (cell.formula !== undefined) releaseFormula(book, sheet, cell)
    const text = typeof value === 'string' ? /^`?=([^=][^]*?)`?$/.exec(value)?.[1] : undefined
    const expression = text ? binder.bindCell(text, from) : undefined
    const { value: stored, format } = text ? { value: null, format: undefined } : typed(value, cell)
    if (typeof stored === 'string' && stored.length > LONGEST_TEXT)
      binder.fault(from, 'The text', 'is longer than a cell holds')
    let style = cell.style ?? (value === null ? undefined : neighbourStyle(sheet, place, text ? 0 : stored))
    if (format && isDateFormat(format) && !isDateFormat(book.formats[style ?? 0]))
      book.formats[(style = styles.reformatted(style ?? 0, format))] = format
    const shift = book.from1904 && /y/.test(format ?? '') ? DAYS_TO_1904 : 0
    Object.assign(cell, {
      style,
      kind: undefined,
      formula: expression && printFormula(expression),
      value: typeof stored === 'number' ? stored - shift : stored,
    })
    const formula = expression ? formulaElement(expression, addressOf(place), binder.names) : null
    change(sheet, cell, { style, formula, value: valueElement(cell.value, false) })
    return { sheet, cell, before }
  })
}

function locate(book: OwnWorkbook, at: string): { sheet: OwnSheet; place: Place } {
  const written = tryFormula(at.replace(/^([^'].*)!/, (_, name: string) => `'${name.replaceAll("'", "''")}'!`))
  const node = written && withoutNames(written, book.names)
  const area = node?.kind === 'cells' ? areaOf(node.text) : undefined
  if (node?.kind !== 'cells' || !area || !isOneCell(area) || !isOnSheet(area))
    throw new MusterError('invalid', `"${at}" is not one cell.`, 'Write it as Sheet!B2.')
  const sheet = node.sheet === undefined ? book.sheets[0] : sheetNamed(book, node.sheet)
  if (sheet?.part) return { sheet, place: { row: area.top, column: area.left } }
  throw new MusterError(
    'not_found',
    `The workbook has no sheet of cells named "${node.sheet}".`,
    `Its sheets are ${book.sheets.map(({ name }) => name).join(', ')}.`,
  )
}

/** Where a new value would not show, or would make Excel take the file for damaged. */
function obstaclesIn({ part, grid, tables }: OwnSheet): { area: Area; cause: string; free?: string }[] {
  const merged = Array.from(part.matchAll(elementPattern('mergeCell', 'g')), ([, attributes = '']) => {
    const reference = attributeIn(attributes, 'ref') ?? 'A1'
    const [free] = reference.split(':')
    return { area: areaOf(reference), free, cause: `is merged into ${free}: set that one` }
  })
  const arrays = grid.flat().flatMap((cell) => {
    const area = filledBy(cell)
    return isOneCell(area) ? [] : { area, cause: `is part of the array formula in ${rangeOf(area)}` }
  })
  const headers = tables.flatMap(({ whole, body, names }) =>
    body.top > whole.top
      ? {
          area: { ...whole, bottom: whole.top },
          cause: `is a header of the table ${names[0]}, which formulas know by its text`,
        }
      : [],
  )
  return [...merged, ...arrays, ...headers]
}

/** An array formula may fill more cells than its own. */
export function filledBy(cell: StoredCell): Area {
  const reference = cell.kind && attributeIn(cell.kind, 't') !== 'shared' ? attributeIn(cell.kind, 'ref') : undefined
  return reference ? areaOf(reference) : areaAt(cell)
}

/** A row that is typed right under a table joins it, as it does in Excel. */
function growTable({ file }: OwnWorkbook, sheet: OwnSheet, { row, column }: Place): void {
  const table = sheet.tables.find(
    ({ whole, body }) =>
      body.bottom === whole.bottom && whole.bottom === row - 1 && column >= whole.left && column <= whole.right,
  )
  if (!table || sheet.grid[row]?.slice(table.whole.left, table.whole.right + 1).some(({ value }) => value !== null))
    return
  const before = `ref="${rangeOf(table.whole)}"`
  table.whole.bottom = table.body.bottom = row
  file.put(table.path, { markup: file.text(table.path).replaceAll(before, `ref="${rangeOf(table.whole)}"`) })
}

/** Excel's list of formula cells would be out of date, and the cells that share this formula would lose it. */
function releaseFormula({ file }: OwnWorkbook, sheet: OwnSheet, cell: StoredCell): void {
  if (file.links(workbookPath(file), 'calcChain').length > 0) file.unlink(workbookPath(file), 'calcChain')
  const group = attributeIn(cell.kind ?? '', 'ref') && attributeIn(cell.kind ?? '', 'si')
  if (!group) return
  for (const other of sheet.grid.flat()) {
    if (attributeIn(other.kind ?? '', 'si') !== group) continue
    other.kind = undefined
    change(sheet, other, { formula: xml`<f>${other.formula}</f>` })
  }
}

/** A text is read as a figure only where it is an ISO date, or replaces a figure. */
function typed(value: Cell, cell: StoredCell): Typed {
  if (typeof value !== 'string') return { value }
  if (value.startsWith("'=")) return { value: value.slice(1) }
  return typeof cell.value === 'number' || /^\d{4}-\d\d-\d\d/.test(value) ? readValue(value) : { value: value || null }
}

/** A new cell looks like the one above it or else to its left, if that holds the same kind of value, or like its column. */
function neighbourStyle({ grid, part }: OwnSheet, { row, column }: Place, value: Cell): number | undefined {
  const alike = [grid[row - 1]?.[column], grid[row]?.[column - 1]].find(
    (cell) => cell && typeof (cell.value ?? 0) === typeof value,
  )
  if (alike) return alike.style
  const columns = Array.from(
    part.slice(0, part.search(/sheetData/)).matchAll(elementPattern('col', 'g')),
    ([, attributes = '']) => attributes,
  )
  const own = columns.find(
    (one) => Number(attributeIn(one, 'min')) <= column + 1 && column < Number(attributeIn(one, 'max')),
  )
  return Number(attributeIn(own ?? '', 'style')) || undefined
}
