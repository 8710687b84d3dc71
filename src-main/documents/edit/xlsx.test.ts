import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { schemaFaults } from '../../../tests/support/office-schema.ts'
import { testTools } from '../../../tests/support/tools.ts'
import { MODEL, partOf, storedValues } from '../../../tests/support/workbook.ts'
import { NO_MATERIALS } from '../materials.ts'
import type { Cell } from '../types.ts'
import { writeXlsx } from '../write/xlsx.ts'
import { editWorkbook } from './xlsx.ts'

const edit = (bytes: Uint8Array, cells: Record<string, Cell>, sheets?: string) =>
  editWorkbook(
    bytes,
    'a.xlsx',
    { cells: Object.entries(cells).map(([at, value]) => ({ at, value })), sheets },
    NO_MATERIALS,
  )
const written = async (markdown: string) => (await writeXlsx(markdown, 'a.xlsx', NO_MATERIALS)).bytes

function changedParts(before: Uint8Array, after: Uint8Array) {
  const [old, now] = [unzipSync(before), unzipSync(after)]
  return Object.keys(old)
    .filter((path) => !now[path] || !Buffer.from(old[path]!).equals(now[path]))
    .sort()
}

/** A workbook with one sheet, as another program would write it. */
async function foreign(rows: string, after = '', prefix = '') {
  const entries = unzipSync(await written('## S\n|a|\n|-|'))
  const sheet = `<worksheet xmlns${prefix && `:${prefix}`}="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>${rows}</sheetData>${after}</worksheet>`
  entries['xl/worksheets/sheet1.xml'] = strToU8(prefix ? sheet.replaceAll(/<\/?/g, `$&${prefix}:`) : sheet)
  return entries
}

test('a cell is set, what builds on it is calculated, and all other parts keep their bytes', async () => {
  const before = await written(MODEL)
  const { bytes, remarks } = await edit(before, { 'Log!C5': 'Fun', 'Log!D5': 10, 'Log!A5': '2031-01-09' })
  expect(storedValues(bytes)).toMatchObject({
    'Log!A5': 47_857,
    'Dashboard!C9': 150,
    'Dashboard!C10': 2412.35,
    'Dashboard!B15': 2272.35,
  })
  expect([changedParts(before, bytes), schemaFaults(bytes)]).toEqual([
    ['xl/worksheets/sheet2.xml', 'xl/worksheets/sheet3.xml'],
    [],
  ])
  expect(remarks.join()).toContain('Dashboard!C9 (Fun) is $150, was $140')
  expect(storedValues((await edit(before, { Rent: '$2,000' })).bytes)['Calculator!B19']).toBe(2168)
})

test('a sheet is added, and formulas reach both ways', async () => {
  const before = await written('## Old\n|a|b|\n|-|-|\n|x|$2|')
  const chart = '```chart\n{"type":"bar","labels":"Old!A2","series":[{"values":"Old!B2"}]}\n```'
  const { bytes } = await edit(
    before,
    { C2: '=Twice+1' },
    `## New\n|a|b|\n|-|-|\n|y|\`=Old!B2*2\` {name=Twice red="<0"}|\n\n${chart}`,
  )
  expect([storedValues(bytes), schemaFaults(bytes)]).toMatchObject([{ 'New!B2': 4, 'Old!C2': 5 }, []])
})

test.for(['', 'x'])('the cells that shared a replaced formula keep it, with the prefix "%s"', async (prefix) => {
  const row = (at: number, formula: string) =>
    `<row r="${at}"><c r="A${at}"><v>${at}</v></c><c r="B${at}">${formula}<v>${at * 2}</v></c></row>`
  const entries = await foreign(
    row(1, '<f t="shared" si="0" ref="B1:B3">A1*2</f>') + row(3, '<f t="shared" si="0"/>'),
    '',
    prefix,
  )
  const { bytes, remarks } = await edit(zipSync(entries), { B1: "'=text", A3: 5, A2: true })
  expect(storedValues(bytes)).toEqual({ 'S!A1': 1, 'S!B1': '=text', 'S!A2': true, 'S!A3': 5, 'S!B3': 10 })
  expect(partOf(bytes, 'worksheets/sheet1')).toContain('f>A3*2</')
  expect(remarks[0]).toContain('S!B1 =A1*2')
})

test('a formula that cannot be calculated keeps its value until an edit reaches it', async () => {
  const before = zipSync(
    await foreign('<row><c><v>1</v></c><c><f>OWNMACRO(A1)</f><v>7</v></c><c><f>IFERROR(B1,0)+D1</f><v>7</v></c></row>'),
  )
  expect(storedValues((await edit(before, { D1: 1 })).bytes)).toMatchObject({ 'S!B1': 7, 'S!C1': 8 })
  const { bytes, remarks } = await edit(before, { A1: 2 })
  expect([storedValues(bytes), remarks]).toEqual([{ 'S!A1': 2 }, [expect.stringContaining('S!B1; S!C1')]])
  expect(partOf(bytes, 'workbook')).toContain('fullCalcOnLoad="1"')
})

test("a row under one of Excel's tables joins it", async () => {
  const entries = await foreign(
    '<row><c t="str"><v>Sum</v></c><c r="C1"><f>SUM(Sales[Sum])</f><v>1</v></c></row><row><c><v>1</v></c></row>',
  )
  entries['xl/tables/table1.xml'] = strToU8(
    '<table displayName="Sales" ref="A1:A2"><tableColumns><tableColumn name="Sum"/></tableColumns></table>',
  )
  entries['xl/worksheets/_rels/sheet1.xml.rels'] = strToU8(
    '<Relationships><Relationship Id="rId1" Type="a/table" Target="../tables/table1.xml"/></Relationships>',
  )
  const { bytes } = await edit(zipSync(entries), { A3: 2 })
  expect([storedValues(bytes)['S!C1'], strFromU8(unzipSync(bytes)['xl/tables/table1.xml']!)]).toEqual([
    3,
    expect.stringContaining('A1:A3'),
  ])
  await expect(edit(zipSync(entries), { A1: 'Other' })).rejects.toThrow('is a header of the table Sales')
})

test('an edit that would not show, or is unsafe, is refused', async () => {
  const before = zipSync(await foreign('', '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'))
  for (const [cells, cause] of [
    [{ B1: 1 }, 'is merged into A1'],
    [{ 'No such!A1': 1 }, 'no sheet of cells named "No such"'],
    [{ 'A1:A2': 1 }, 'is not one cell'],
    [{ A2: '=A2+1' }, 'needs its own result'],
    [{ A2: '=WEBSERVICE("https://example.org")' }, 'reaches outside'],
  ] as const)
    await expect(edit(before, cells)).rejects.toThrow(cause)
})

test("a script's workbook gets its values, unless it reaches outside", async () => {
  const made = async (formula: string) =>
    edit(zipSync(await foreign(`<row><c><f>${formula}</f><v>0</v></c></row>`)), {})
  expect(storedValues((await made('1+2')).bytes)).toEqual({ 'S!A1': 3 })
  await expect(made('[1]Other!A1')).rejects.toThrow('reaches outside')
})

test("a sheet with a chart is added to the user's workbook, and reads back with its cells", async () => {
  const { run, put } = await testTools()
  const { bytes } = await writeXlsx('## Sales\n|Shop|Sold|\n|-|-|\n|North|$20|\n|South|$30|', 'a.xlsx', NO_MATERIALS)
  put({ 'inputs/sales.xlsx': Buffer.from(bytes) })
  const sheets = `## Summary
### Sales by shop
\`="Sold: "&SUM(Sales!B2:B3)\`

| Figure | Value |
|-|-|
| Best | \`=MAX(Sales!B2:B3)\` {green=">0"} |

\`\`\`chart
{"type":"bar","title":"Sold","labels":"Sales!A2:A3","series":[{"name":"Sold","values":"Sales!B2:B3"}]}
\`\`\``
  const values = [{ at: 'Sales!B3', value: 45 }]
  const revised = await run('files_revise', { from: 'inputs/sales.xlsx', path: 'sales.xlsx', sheets, values })
  expect(revised.text).toMatch(/Added sheets: Summary.*Sold: 65.*Best \| \$45/s)
  const { text } = await run('files_read', { path: 'sales.xlsx' })
  expect(text).toContain('(Coloured by their values: B5)')
  expect(text).toMatch(/\(Chart: Sold\) Sold as bar: '?Sales'?!\$B\$2:\$B\$3 by/)
})
