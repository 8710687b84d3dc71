import type { Paper } from '../../../../contract/look.ts'
import { type Xml, xml } from '../../office/xml.ts'
import { type Sheet, type SheetTable, tablesOf } from '../types.ts'

/** Excel's number for the paper, and its sides in points. */
const PAPERS: Record<Paper, [code: number, short: number, long: number]> = {
  a4: [9, 595, 842],
  letter: [1, 612, 792],
  legal: [5, 612, 1008],
  a3: [8, 842, 1191],
  a5: [11, 420, 595],
}
const [SIDE_MARGINS, END_MARGINS] = [72, 94]
/** Print is still easy to read at this scale. */
const LEAST_SCALE = 0.72
/** A sheet with charts is read at a glance, so it is shrunk further to stay on one page. */
const LEAST_FOR_CHARTS = 0.52
const LONG_TABLE = 20

const lengthOf = ({ rows }: SheetTable): number => rows.length
const hasHeader = ({ whole, body }: SheetTable): boolean => body.top > whole.top

/** A long list gets filters. Sorting would break sections, subtotals and formulas that build on the row above. */
export function hasFilter(table: SheetTable): boolean {
  const isList = (): boolean =>
    table.rows.every(([first]) => first?.role !== 'section' && !first?.source) && table.subtotals.length === 0
  const hasFormulas = (): boolean => table.rows.slice(0, 3).some((cells) => cells.some(({ source }) => source))
  return (
    hasHeader(table) &&
    (!!table.settings.filter || (lengthOf(table) > LONG_TABLE && table.whole.top === 0 && isList() && !hasFormulas()))
  )
}

/** The table whose header stays in view and is printed on each page. No other table may scroll under that header. */
export function mainTable(sheet: Sheet): SheetTable | undefined {
  const last = tablesOf(sheet).reduce<SheetTable | undefined>(
    (lowest, table) => (lowest && lowest.whole.bottom >= table.whole.bottom ? lowest : table),
    undefined,
  )
  return last && hasHeader(last) && (last.whole.top === 0 || lengthOf(last) > LONG_TABLE / 2) ? last : undefined
}

/** One page wide. A sheet a little longer than a page is shrunk onto it, and a longer one breaks between its blocks. */
export function printSetup(sheet: Sheet, width: number, heights: number[], paper: Paper, footer: string): Xml {
  const [code, short, long] = PAPERS[paper]
  const height = heights.reduce((sum, one) => sum + one, 0)
  const scaleOn = (across: number, down: number): number =>
    Math.min((across - SIDE_MARGINS) / width, (down - END_MARGINS) / height)
  const isWide =
    (short - SIDE_MARGINS) / width < LEAST_SCALE && !(scaleOn(short, long) > Math.max(0.6, scaleOn(long, short)))
  const isLandscape = !sheet.settings.portrait && (!!sheet.settings.landscape || isWide)
  const [across, down] = isLandscape ? [long, short] : [short, long]
  const scale = Math.min(1, (across - SIDE_MARGINS) / width)
  const least = sheet.pieces.some(({ kind }) => kind === 'charts') ? LEAST_FOR_CHARTS : LEAST_SCALE - 0.07
  const isOnePage = scaleOn(across, down) >= Math.min(scale, least)
  // A hundred columns on one page could not be read.
  const pagesAcross = Math.ceil(0.4 / scale)
  const breaks = isOnePage ? [] : pageBreaks(sheet, heights, (0.95 * (down - END_MARGINS)) / scale)
  const orientation = isLandscape ? 'landscape' : 'portrait'
  return xml`<printOptions horizontalCentered="${Number(width * scale > across * 0.7)}"/>
    <pageMargins left="0.5" right="0.5" top="0.6" bottom="0.7" header="0.3" footer="0.35"/>
    <pageSetup paperSize="${code}" orientation="${orientation}" fitToWidth="${pagesAcross}" fitToHeight="${Number(isOnePage)}"/>
    <headerFooter><oddFooter>${`&L&8 ${footer.slice(0, 100).replaceAll('&', '&&')}&C&8&A&R&8&P / &N`}</oddFooter></headerFooter>
    ${breaks.length > 0 && xml`<rowBreaks count="${breaks.length}" manualBreakCount="${breaks.length}">${breaks.map((row) => xml`<brk id="${row}" max="16383" man="1"/>`)}</rowBreaks>`}`
}

/** The rows that start a page, so that no chart or short table is cut, or parted from its heading. */
function pageBreaks({ pieces }: Sheet, heights: number[], page: number): number[] {
  const tops = [0]
  for (const height of heights) tops.push((tops.at(-1) ?? 0) + height)
  const isHeld = new Uint8Array(heights.length + 1)
  for (const piece of pieces) {
    const { top, bottom } = piece.area
    const isShort = (tops[bottom + 1] ?? 0) - (tops[top] ?? 0) < page * 0.6
    isHeld.fill(1, top + 1, isShort ? bottom + 1 : top + 4)
    if (piece.kind === 'text' && piece.cell.role === 'heading') isHeld[top + 1] = 1
  }
  const breaks: number[] = []
  for (let [row, start] = [1, 0]; row < heights.length; row++) {
    if ((tops[row + 1] ?? 0) - (tops[start] ?? 0) <= page) continue
    // Within a long table the program breaks the pages, and where it does so is not known here.
    if (!isHeld[row] && pieces.some(({ area }) => area.top < row && area.bottom >= row)) break
    let free = row
    while (free > start && isHeld[free]) free--
    start = free > start ? free : row
    breaks.push(start)
  }
  return breaks.slice(0, 1000)
}
