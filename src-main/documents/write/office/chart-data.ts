import { barsOf, type Chart, isSideways, isStacked, showsValues } from '../../../contract/chart.ts'
import { columnLetters } from '../../tables/cells.ts'
import { OFFICE, openPackage, RELATIONSHIPS } from './package.ts'
import { type Xml, xml } from './xml.ts'

export const SHEET = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main'

/** A `base` is an unseen bar that lifts the next one. `tops` is an unseen line that carries the labels above a stack.
 * A `link` is a thin line from one bar of a waterfall to the next. */
export interface Series {
  role: 'values' | 'base' | 'tops' | 'link' | 'target'
  name: string
  values: (number | null)[]
  /** For a chart on a sheet, the ranges that it follows. */
  cells?: { labels: string; values: string }
}

/** The columns of the chart's workbook. Only some Office programs have a waterfall, so it is made of stacked bars. */
export function seriesOf(chart: Chart): Series[] {
  const own = chart.series.map(({ name, values }): Series => ({ role: 'values', name: name || chart.title, values }))
  const stacks = chart.labels.map((): number[] => [])
  for (const { index, from, to } of barsOf(chart)) stacks[index]?.push(from, to)
  const column = (role: Series['role'], name: string, value: (low: number, high: number) => number): Series => ({
    role,
    name,
    values: stacks.map((ends) =>
      ends.length > 0 ? Number(value(Math.min(...ends), Math.max(...ends)).toPrecision(12)) : null,
    ),
  })
  const tops = column('tops', 'Total', (_, high) => high)
  if (chart.type === 'waterfall') {
    return [
      column('base', 'Base', (low, high) => Math.max(low, 0) + Math.min(high, 0)),
      column('values', 'Above zero', (low, high) => Math.max(high, 0) - Math.max(low, 0)),
      column('values', 'Below zero', (low, high) => Math.min(low, 0) - Math.min(high, 0)),
      tops,
      ...linksOf(chart),
    ]
  }
  const adds = own.every(({ values }) => values.every((value) => (value ?? 0) >= 0))
  const target: Series[] = chart.target ? [{ role: 'target', ...chart.target }] : []
  return [...own, ...target, ...(isStacked(chart) && adds && showsValues(chart) && !isSideways(chart) ? [tops] : [])]
}

/** A line needs a gap between two links, so three lines take turns. */
function linksOf(chart: Chart): Series[] {
  const bars = barsOf(chart)
  return [0, 1, 2].map((turn) => {
    const values: Series['values'] = chart.labels.map(() => null)
    for (const [at, { index, to }] of bars.entries())
      if (index % 3 === turn && bars[at + 1]?.index === index + 1)
        values.fill(Number(to.toPrecision(12)), index, index + 2)
    return { role: 'link', name: `Link ${turn + 1}`, values }
  })
}

/** Where a series' name, labels and values lie in the workbook, each with a copy for programs that do not open it. */
export function references(labels: string[], { name, values, cells }: Series, index: number): { name: Xml; data: Xml } {
  const column = columnLetters(index + 1)
  const range = (letter: string): string => `Sheet1!$${letter}$2:$${letter}$${labels.length + 1}`
  const points = (items: (string | number | null)[]): Xml =>
    xml`<c:ptCount val="${items.length}"/>
      ${items.map((item, at) => item !== null && xml`<c:pt idx="${at}"><c:v>${item}</c:v></c:pt>`)}`
  return {
    name: cells
      ? xml`<c:tx><c:v>${name}</c:v></c:tx>`
      : xml`<c:tx><c:strRef><c:f>Sheet1!$${column}$1</c:f><c:strCache>${points([name])}</c:strCache></c:strRef></c:tx>`,
    data: xml`<c:cat><c:strRef><c:f>${cells?.labels ?? range('A')}</c:f><c:strCache>${points(labels)}</c:strCache></c:strRef></c:cat>
      <c:val><c:numRef><c:f>${cells?.values ?? range(column)}</c:f>
        <c:numCache><c:formatCode>General</c:formatCode>${points(values)}</c:numCache></c:numRef></c:val>`,
  }
}

export function dataWorkbook(labels: string[], series: Series[]): Uint8Array {
  const header = [null, ...series.map(({ name }) => name)]
  const body = labels.map((label, index) => [label, ...series.map(({ values }) => values[index] ?? null)])
  const rows = [header, ...body].map((cells, row) => {
    const written = cells.map((value, column) => {
      const at = `${columnLetters(column)}${row + 1}`
      if (typeof value === 'string') return xml`<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`
      return value !== null && xml`<c r="${at}"><v>${value}</v></c>`
    })
    return xml`<row r="${row + 1}">${written}</row>`
  })
  const file = openPackage()
  const [book, sheet] = ['/xl/workbook.xml', '/xl/worksheets/sheet1.xml']
  file.link('/', 'officeDocument', book)
  file.put(
    book,
    xml`<workbook xmlns="${SHEET}" xmlns:r="${RELATIONSHIPS}">
      <sheets><sheet name="Sheet1" sheetId="1" r:id="${file.link(book, 'worksheet', sheet)}"/></sheets></workbook>`,
    `${OFFICE}.spreadsheetml.sheet.main+xml`,
  )
  file.put(
    sheet,
    xml`<worksheet xmlns="${SHEET}"><sheetData>${rows}</sheetData></worksheet>`,
    `${OFFICE}.spreadsheetml.worksheet+xml`,
  )
  return file.zip()
}
