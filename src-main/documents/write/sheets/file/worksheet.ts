import { addressOf, type Area, areaAt, rangeOf } from '../../../formulas/syntax.ts'
import { measureText } from '../../../render/canvas.ts'
import type { Theme } from '../../look.ts'
import { cellText } from '../../markdown/blocks.ts'
import { SHEET } from '../../office/chart-data.ts'
import { OFFICE, type OfficePackage, RELATIONSHIPS } from '../../office/package.ts'
import { type Xml, xml } from '../../office/xml.ts'
import type { Binder } from '../bind.ts'
import { gridOf } from '../grids.ts'
import { type Sheet, type SheetCell, tablesOf } from '../types.ts'
import { formulaElement, LONGEST_TEXT, textElement, valueElement } from './cell.ts'
import { createDesign, SIZE } from './design.ts'
import { drawingOf, LOGO_ROOM } from './drawing.ts'
import { measure, ROW, type Sizes, sumOf } from './measure.ts'
import { hasFilter, mainTable, printSetup } from './print.ts'
import { rulesOf } from './rules.ts'
import { argb, fontFace, type Style, type Styles } from './styles.ts'

/** More than this, frozen, would leave too little of a small screen. In points. */
const MOST_FROZEN = { height: 220, width: 260 }
const SCREEN = 850
const MOST_LINKS = 1000

export interface Workshop {
  file: OfficePackage
  styles: Styles
  binder: Binder
  theme: Theme
  footer: string
}

/** Adds the sheet's part. It gives the path, and the areas that the workbook must name. */
export function addWorksheet(
  sheet: Sheet,
  { file, styles, binder, theme, footer }: Workshop,
): { path: string; filter?: Area; titleRow?: number } {
  const path = file.add('/xl/worksheets/sheet#.xml', xml``, `${OFFICE}.spreadsheetml.worksheet+xml`)
  const design = createDesign(theme)
  const sizes = measure(sheet, design, theme.logo ? LOGO_ROOM : 0)
  const { widths, heights, wrapped } = sizes
  const [merges, links] = [[], []] as [Xml[], Xml[]]
  const styleIds = new Map<string, number>()

  function writeCell(cell: SheetCell): Xml {
    const { row, column, right = column, expression, value, spans } = cell
    const style = { ...design(cell), wrap: wrapped.has(cell) }
    const key = JSON.stringify(style)
    const id = styleIds.get(key) ?? styles.cell(style)
    styleIds.set(key, id)
    const address = addressOf(cell)
    if (typeof value === 'string' && value.length > LONGEST_TEXT)
      binder.fault(
        { ...cell, sheet: sheet.name },
        'The text',
        `is longer than the ${LONGEST_TEXT} characters that a cell holds`,
      )
    if (right > column) merges.push(xml`<mergeCell ref="${rangeOf({ ...areaAt(cell), right })}"/>`)
    // LibreOffice does not wrap a link.
    const link = !style.wrap && spans.every((span) => span.link) && spans[0]?.link
    if (link && links.length < MOST_LINKS)
      links.push(xml`<hyperlink ref="${address}" r:id="${file.link(path, 'hyperlink', link)}"/>`)
    const [type, content] = valueElement(value, !!expression, runsOf(cell, style))
    // The cells under a merged one carry its borders.
    const covered = Array.from(
      { length: right - column },
      (_, step) => xml`<c r="${addressOf({ row, column: column + step + 1 })}" s="${id}"/>`,
    )
    return xml`<c r="${address}" s="${id}"${type && xml` t="${type}"`}>${expression && formulaElement(expression, address, binder.names)}${content}</c>${covered}`
  }

  const grid = gridOf(sheet)
  const rows = heights.map(
    (height, row) => xml`<row r="${row + 1}" ht="${height}" customHeight="1">${grid[row]?.flatMap(writeCell)}</row>`,
  )
  // A column's width is counted in digits of the workbook's first font, each a whole number of pixels.
  const digit = Math.round((measureText('0', { font: theme.font, size: SIZE }) * 4) / 3) * 0.75
  const columns = widths.map(
    (width, index) =>
      xml`<col min="${index + 1}" max="${index + 1}" width="${Math.min(255, width / digit).toFixed(2)}" customWidth="1"/>`,
  )
  const filtered = tablesOf(sheet).find(hasFilter)
  const filter = filtered && { ...filtered.body, top: filtered.whole.top }
  file.put(
    path,
    xml`<worksheet xmlns="${SHEET}" xmlns:r="${RELATIONSHIPS}">
      <sheetPr><tabColor rgb="${argb(theme.accent)}"/><pageSetUpPr fitToPage="1"/></sheetPr>
      <dimension ref="${rangeOf({ top: 0, left: 0, bottom: Math.max(0, heights.length - 1), right: widths.length - 1 })}"/>
      <sheetViews><sheetView showGridLines="0" workbookViewId="0">${paneOf(sheet, sizes)}</sheetView></sheetViews>
      <sheetFormatPr defaultRowHeight="${ROW}"/><cols>${columns}</cols><sheetData>${rows}</sheetData>
      ${sheet.settings.protect && xml`<sheetProtection sheet="1" formatColumns="0" formatRows="0" autoFilter="0"/>`}
      ${filter && xml`<autoFilter ref="${rangeOf(filter)}"/>`}
      ${merges.length > 0 && xml`<mergeCells count="${merges.length}">${merges}</mergeCells>`}
      ${rulesOf(sheet, binder, styles, theme)}${links.length > 0 && xml`<hyperlinks>${links}</hyperlinks>`}
      ${printSetup(sheet, sumOf(widths, 0, widths.length), heights, theme.paper, footer)}
      ${drawingOf(file, path, sheet, sizes, theme)}</worksheet>`,
  )
  return { path, filter, titleRow: mainTable(sheet)?.whole.top }
}

/** Only for a text whose words differ in style. */
function runsOf({ spans, value }: SheetCell, style: Style): Xml[] | undefined {
  const [first] = spans
  const isMixed = spans.some(
    ({ bold, italic, strike }) => bold !== first?.bold || italic !== first?.italic || strike !== first?.strike,
  )
  if (!isMixed || typeof value !== 'string') return undefined
  return spans
    .filter(({ text }) => text)
    .map((span) => {
      const face = fontFace({ ...style, bold: style.bold ?? span.bold, italic: span.italic, strike: span.strike })
      return xml`<r><rPr>${face}<rFont val="${style.font}"/></rPr>${textElement(cellText([span]))}</r>`
    })
}

function paneOf(sheet: Sheet, { widths, heights }: Sizes): Xml | undefined {
  const table = mainTable(sheet)
  if (!table) return undefined
  const { top, left, right } = table.whole
  const row = sumOf(heights, 0, top) <= MOST_FROZEN.height || top === 0 ? top + 1 : 0
  const column = sumOf(widths, 0, right) > SCREEN && sumOf(widths, 0, left) <= MOST_FROZEN.width ? left + 1 : 0
  if (row + column === 0) return undefined
  const pane = `${row ? 'bottom' : 'top'}${column ? 'Right' : 'Left'}`
  return xml`<pane${column > 0 && xml` xSplit="${column}"`}${row > 0 && xml` ySplit="${row}"`} topLeftCell="${addressOf({ row, column })}" activePane="${pane}" state="frozen"/>`
}
