import { type Expression, PINNED, printFormula, rangeOf, sheetPrefix } from '../../../formulas/syntax.ts'
import { all, parseXml } from '../../../read/xml.ts'
import type { Theme } from '../../look.ts'
import { SHEET } from '../../office/chart-data.ts'
import { OFFICE, type OfficePackage, openPackage, RELATIONSHIPS } from '../../office/package.ts'
import { themePart } from '../../office/theme.ts'
import { type Xml, xml } from '../../office/xml.ts'
import type { Sheet } from '../types.ts'
import { SIZE } from './design.ts'
import { appendTo, changeChild, withAttribute } from './patch.ts'
import { addWorksheet, type Workshop } from './worksheet.ts'

const ORDER =
  `sheets functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr
  smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst`.split(/\s+/)

export const workbookPath = (file: OfficePackage): string => file.links('/', 'officeDocument')[0]?.target ?? ''

/** A workbook that has no sheets yet. */
export function emptyWorkbook(theme: Theme): OfficePackage {
  const file = openPackage()
  file.link('/', 'officeDocument', '/xl/workbook.xml')
  file.put(
    '/xl/workbook.xml',
    xml`<workbook xmlns="${SHEET}"><bookViews><workbookView/></bookViews><sheets/><calcPr calcId="191029"/></workbook>`,
    `${OFFICE}.spreadsheetml.sheet.main+xml`,
  )
  file.link('/xl/workbook.xml', 'theme', file.add('/xl/theme/theme#.xml', themePart(theme), `${OFFICE}.theme+xml`))
  stylesPath(file, theme.font)
  return file
}

/** Makes the part where the workbook has none. */
export function stylesPath(file: OfficePackage, font = 'Calibri'): string {
  const known = file.links(workbookPath(file), 'styles')[0]?.target
  if (known) return known
  const plain = xml`numFmtId="0" fontId="0" fillId="0" borderId="0"`
  const styles = xml`<styleSheet xmlns="${SHEET}"><fonts count="1"><font><sz val="${SIZE}"/><name val="${font}"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
    <cellStyleXfs count="1"><xf ${plain}/></cellStyleXfs><cellXfs count="1"><xf ${plain} xfId="0"/></cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
  file.put('/xl/styles.xml', styles, `${OFFICE}.spreadsheetml.styles+xml`)
  file.link(workbookPath(file), 'styles', '/xl/styles.xml')
  return '/xl/styles.xml'
}

/** Puts the sheets after those that the workbook has. */
export function appendSheets(sheets: Sheet[], names: Map<string, Expression>, workshop: Workshop): void {
  if (sheets.length === 0) return
  const { file } = workshop
  const path = workbookPath(file)
  const ids = all(parseXml(file.text(path)), 'sheet').map(({ attributes }) => Number(attributes.sheetId))
  const defined = [...names].map(
    ([name, cells]) => xml`<definedName name="${name}">${printFormula(cells)}</definedName>`,
  )
  const entries = sheets.map((sheet, index): Xml => {
    const { path: part, filter, titleRow } = addWorksheet(sheet, workshop)
    const [own, prefix] = [xml`localSheetId="${ids.length + index}"`, sheetPrefix(sheet.name)]
    if (filter)
      defined.push(
        xml`<definedName name="_xlnm._FilterDatabase" ${own} hidden="1">${prefix}${rangeOf(filter, PINNED)}</definedName>`,
      )
    if (titleRow !== undefined)
      defined.push(
        xml`<definedName name="_xlnm.Print_Titles" ${own}>${prefix}$${titleRow + 1}:$${titleRow + 1}</definedName>`,
      )
    const id = file.link(path, 'worksheet', part)
    return xml`<sheet xmlns:r="${RELATIONSHIPS}" name="${sheet.name}" sheetId="${Math.max(0, ...ids) + index + 1}" r:id="${id}"/>`
  })
  const withSheets = appendTo(file.text(path), ORDER, 'sheets', xml`${entries}`.markup)
  file.put(path, { markup: appendTo(withSheets, ORDER, 'definedNames', xml`${defined}`.markup) })
}

/** Has the spreadsheet program calculate every formula when it opens the file. */
export function calculateOnOpening(file: OfficePackage): void {
  const path = workbookPath(file)
  file.put(path, {
    markup: changeChild(file.text(path), ORDER, 'calcPr', (attributes) => [
      withAttribute(attributes, 'fullCalcOnLoad', 1),
      '',
    ]),
  })
}
