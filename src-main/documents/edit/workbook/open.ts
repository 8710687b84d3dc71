import { contrast } from '../../../contract/color.ts'
import { MusterError } from '../../../contract/errors.ts'
import { type Names, namesOf } from '../../formulas/calculate.ts'
import { indexTexts, type Region } from '../../formulas/fields.ts'
import { areaOf } from '../../formulas/syntax.ts'
import { builtInFormat } from '../../read/number-formats.ts'
import { all, child, isTrue, parseXml } from '../../read/xml.ts'
import { type OfficePackage, openPackage } from '../../write/office/package.ts'
import { workbookPath } from '../../write/sheets/file/workbook.ts'
import { type Change, readGrid, type StoredCell, stringIn } from './sheet-part.ts'

export interface OwnSheet {
  name: string
  path: string
  part: string
  grid: StoredCell[][]
  /** Excel's own tables. */
  tables: (Region & { path: string })[]
  changes: Map<StoredCell, Change>
}

export interface OwnWorkbook {
  file: OfficePackage
  sheets: OwnSheet[]
  names: Names
  /** By the number of a cell's style. */
  formats: string[]
  font?: string
  /** Its first dark fill, which is usually that of its headers. */
  accent?: string
  from1904: boolean
}

export function openWorkbook(bytes: Uint8Array, name: string): OwnWorkbook {
  const file = openPackage(bytes)
  const path = workbookPath(file)
  const workbook = parseXml(file.text(path))
  if (workbook.name !== 'workbook')
    throw new MusterError('invalid', `${name} is not an Excel workbook.`, 'Save it as .xlsx.')
  const related = (type: string): ReturnType<typeof parseXml> =>
    parseXml(file.text(file.links(path, type)[0]?.target ?? ''))
  const strings = related('sharedStrings').children.map(stringIn)
  const styles = related('styles')
  const codes = new Map(
    child(styles, 'numFmts')?.children.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  )
  const sheets = all(workbook, 'sheet').map(({ attributes: { name: tab = '', id } }): OwnSheet => {
    const target = file.links(path, 'worksheet').find((link) => link.id === id)?.target ?? ''
    const part = file.text(target)
    const tables = file
      .links(target, 'table')
      .map((link) => ({ ...regionOf(file.text(link.target), tab), path: link.target }))
    return { name: tab, path: target, part, grid: readGrid(part, strings), tables, changes: new Map() }
  })
  return {
    file,
    sheets,
    names: namesOf(workbook),
    formats: all(child(styles, 'cellXfs'), 'xf').map(
      ({ attributes: { numFmtId } }) => codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
    ),
    font: child(styles, 'fonts', 'font', 'name')?.attributes.val,
    accent: all(child(styles, 'fills'), 'fgColor')
      .map(({ attributes }) => `#${attributes.rgb?.slice(-6).toLowerCase()}`)
      .find((fill) => /^#[\da-f]{6}$/.test(fill) && contrast(fill, '#ffffff') > 4),
    from1904: isTrue(child(workbook, 'workbookPr')?.attributes.date1904),
  }
}

function regionOf(source: string, sheet: string): Region {
  const table = parseXml(source)
  const { displayName = '', ref = 'A1', headerRowCount = '1', totalsRowCount = '0' } = table.attributes
  const whole = areaOf(ref)
  return {
    sheet,
    names: [displayName],
    whole,
    body: { ...whole, top: whole.top + Number(headerRowCount), bottom: whole.bottom - Number(totalsRowCount) },
    headers: indexTexts(
      all(table, 'tableColumn').map(({ attributes }) => attributes.name ?? ''),
      whole.left,
    ),
    labels: new Map(),
    subtotals: [],
  }
}

export const sheetNamed = ({ sheets }: OwnWorkbook, name: string): OwnSheet | undefined =>
  sheets.find((sheet) => sheet.name.toLowerCase() === name.toLowerCase())

export function change(sheet: OwnSheet, cell: StoredCell, more: Partial<Change>): void {
  sheet.changes.set(cell, { row: cell.row, column: cell.column, ...sheet.changes.get(cell), ...more })
}
