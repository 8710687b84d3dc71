import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../tests/support/core.ts'
import { schemaFaults } from '../../../../tests/support/office-schema.ts'
import { convert, NO_LIBREOFFICE } from '../../../../tests/support/office.ts'
import { MODEL, partOf, storedValues } from '../../../../tests/support/workbook.ts'
import { MusterError } from '../../../contract/errors.ts'
import { XLSX_GUIDE } from '../../guides/xlsx.ts'
import { NO_MATERIALS } from '../../materials.ts'
import { writeRows, writeXlsx } from '../xlsx.ts'

const write = (markdown: string, materials = NO_MATERIALS) => writeXlsx(markdown, 'a.xlsx', materials)
const table = (...rows: string[]) =>
  [rows[0], rows[0]!.replaceAll(/[^|]+/g, '-'), ...rows.slice(1)].map((row) => `|${row}|`).join('\n')
const withFormula = (formula: string) => `## S\n${table('Item|Qty', 'a|2', `b|\`${formula.replaceAll('|', '\\|')}\``)}`

test('a code span is a live formula with its value, and other text stays text', async () => {
  const { bytes, remarks, overflows } = await write(
    `## S\nSaid first.\n\n${table('Item|Qty|Price|Sum', 'a|2|$3.50|`=B2*C2`', 'b|0|$1|`=C3/B3`', 'c|1|$1|=B4*C4', 'd {x}|1 {inptu min=0}||')}`,
  )
  expect(partOf(bytes, 'worksheets/sheet1').match(/<f>.*?<\/v>/g)).toEqual([
    '<f>B2*C2</f><v>7</v>',
    '<f>C3/B3</f><v>#DIV/0!</v>',
  ])
  expect(storedValues(bytes)).toMatchObject({ 'S!D4': '=B4*C4', 'S!A5': 'd {x}', 'S!A7': 'Said first.' })
  expect(remarks).toEqual([
    'These formulas give errors: S!D3 =C3/B3 gives #DIV/0!.',
    expect.stringMatching(/look like formulas.*S!D4 =B4\*C4/),
    expect.stringMatching(/not understood as settings.*S!B5/),
    expect.stringContaining('2: a | 2 | $3.5 | $7\n'),
  ])
  expect(overflows).toBe(true)
})

test('nothing in CSV or in rows of values is a formula or a setting', async () => {
  const fromRows = await writeRows(
    [
      {
        name: 'Sheet',
        rows: [
          ['a', 'b'],
          ['=1+1', '`=1+1` {input}'],
          ['12', 12],
        ],
      },
    ],
    NO_MATERIALS,
  )
  for (const { bytes } of [await write('a,b\n=1+1,`=1+1` {input}'), fromRows])
    expect(storedValues(bytes)).toMatchObject({ 'Sheet!A2': '=1+1', 'Sheet!B2': '`=1+1` {input}' })
  expect(storedValues(fromRows.bytes)).toMatchObject({ 'Sheet!A3': '12', 'Sheet!B3': 12 })
})

test.for([
  ['=WEBSERVICE("https://example.org/"&A2)', 'reaches outside the workbook (WEBSERVICE)'],
  ['=IFERROR(_xlfn.hyperlink("https://example.org"),1)', 'reaches outside the workbook (HYPERLINK)'],
  ['=INDIRECT("A"&1)', 'reaches outside'],
  ['=[Other.xlsx]S!A1', 'another file'],
  [String.raw`='C:\data\[Other.xlsx]S'!A1`, 'another file'],
  ["=app|'topic'!A0", 'another program'],
  ['=IFERROR(NOSUCH(1),0)', 'uses NOSUCH'],
  ['=Other!A1', 'the sheets are S'],
  ['=Rate*2', 'the name Rate'],
  ['=[@Price]', 'lacks (it has item, qty, a, b)'],
  ['=SUM(B2;B2)', 'part arguments with commas'],
  ['=SUM(B2', 'a bracket or a value is missing'],
  ['=ROUND(B2)', 'number and kind of its arguments'],
  ['=B3+1', 'needs its own result'],
  ['=A1:A2&"x"', 'gives several values'],
])('%s is refused', async ([formula, cause]) => {
  await expect(write(withFormula(formula!))).rejects.toThrow(cause)
})

test('each cell keeps its own kind and format', async () => {
  const { bytes } = await write(
    table(
      'Figure|Value|Code',
      'Rent|$1,200.50|00420',
      'Rate|4.5%|12345',
      'From|1 Mar 2031|',
      'Unsure|01/02/2031|',
      'At|09:00|',
    ),
  )
  expect(storedValues(bytes)).toMatchObject({
    'Sheet!B2': 1200.5,
    'Sheet!B3': 0.045,
    'Sheet!B4': 47_908,
    'Sheet!B5': '01/02/2031',
    'Sheet!B6': 0.375,
    'Sheet!C3': '12345',
  })
  expect(partOf(bytes, 'styles').match(/(?<=formatCode=")[^"]+/g)).toEqual([
    '&quot;$&quot;#,##0.00',
    '0.0%',
    'd mmm yyyy',
    'hh:mm',
  ])
})

test('blocks land where the guide says, with their rules, names, charts and print set-up', async () => {
  const { bytes, remarks } = await write(MODEL, {
    ...NO_MATERIALS,
    style: { accent: '#7a1f3d', font: 'Georgia', paper: 'letter' },
  })
  expect([schemaFaults(bytes), remarks.length]).toEqual([[], 1])
  expect(storedValues(bytes)).toMatchObject({
    'Calculator!A5': 2005.4,
    'Calculator!A8': 'Inputs',
    'Calculator!B10': 1850,
    'Calculator!B34': 2709.47,
    'Dashboard!C10': 2402.35,
    'Forecast!F9': 66_947.2,
    'Sources!A2': 'Log!B3',
  })
  const log = partOf(bytes, 'worksheets/sheet3')
  for (const held of [
    'state="frozen"',
    '<autoFilter ref="A1:E41"',
    'Dashboard!$A$6:$A$9',
    '&quot;Yes,No&quot;',
    'OR(E2=&quot;Yes&quot;)',
    'paperSize="1"',
  ])
    expect(log).toContain(held)
  expect(partOf(bytes, 'workbook')).toMatch(/"Rent">Calculator!\$B\$10<.*Print_Titles/)
  expect(partOf(bytes, 'charts/chart1')).toContain('<c:f>Calculator!$C$25:$C$34</c:f>')
  expect(partOf(bytes, 'styles')).toMatch(/Georgia.*FF7A1F3D.*locked="0"/)
})

test("the guide's example gives a sound workbook", async () => {
  const { bytes, remarks } = await write(/## Quote[^]*?(?=Charts follow)/.exec(XLSX_GUIDE)![0])
  expect([schemaFaults(bytes), remarks.length, storedValues(bytes)['Quote!A5']]).toEqual([[], 1, 76])
})

test('a slip in counting is named', async () => {
  const { remarks } = await write(
    `## S\n### Title\n${table('a|b', 'x|1', 'y|2', 'z|3', '|', '**Sum**|`=SUM(B2:B4)+F9`')}`,
  )
  expect(remarks[0]).toBe(
    "These references may be miscounted: S!B7 reads B2:B4, but that table's rows are A3:B6; S!B7 reads F9, where no table is.",
  )
  await expect(write(table('a|b', 'x|1', '**Sub**|`=SUM([b])`', 'y|2', '**All**|`=SUM([b])`'))).rejects.toThrow(
    'would count a subtotal twice',
  )
  await expect(write(`## S\n${table('a|b', 'x|1')}\n\n### More {at=B2}`)).rejects.toThrow('overlap')
})

test('any Markdown gives a sound workbook or a clear refusal', async () => {
  const pieces =
    '## A\n~### B {at=D2}\n~\n~|a|b|\n|-|-|\n~|~**x**~1~`=B2`~`=[@a]`~ {fill}~ {input min=0}~ {rows=3}~ {red=x}~::: columns\n~---\n~:::\n~- i\n~```kpi\n1|k\n```\n~<&"~_x0041_'.split(
      '~',
    )
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }),
    async (some) => {
      const made = await write(`${some.join('')}\n\n|c|\n|-|\n`).catch((error) =>
        error instanceof MusterError ? undefined : Promise.reject(error),
      )
      expect(made ? schemaFaults(made.bytes) : []).toEqual([])
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 150 })
})

test('a summary can ask for the end of a long schedule', async () => {
  const schedule = table('n|Balance', '1|1', '2|`=IF([^Balance]="","",ROUND([^Balance]+1,2))` {fill}')
  const { bytes } = await write(`## Summary\n${table('a|b', 'Last|`=Plan!B3001`')}\n\n## Plan {rows=3000}\n${schedule}`)
  expect(storedValues(bytes)['Summary!B2']).toBe(3000)
})

const HARD =
  `SUMPRODUCT(--(B2:B5="a"),A2:A5) SUMPRODUCT(--ISNUMBER(A2:C5)) SUMPRODUCT(LEN(B2:B5)*A2:A5) SUMPRODUCT(1/COUNTIF(B2:B5,B2:B5))
  MAX(IF(B2:B5="a",A2:A5)) INDEX(A2:A5,MATCH(1,(B2:B5="b")*(A2:A5>2),0)) ROUND(1.005,2) ROUNDDOWN(4.35,2) ROUND(1250,-2) TEXT(0.125,"0%")
  "a"&1.1*3&C2 SUMPRODUCT(ROW(A2:A5)) INDEX(A2:B2,2) COUNTIF(A2:C5,"<>a") SUMIFS(A2:A5,C2:C5,"<>"&B2,A2:A5,">1") -2^2 2^-1 5%*2
  SUMPRODUCT((MONTH(C2:C5)=3)*A2:A5) PMT(0.05/12,360,-200000) IRR({-100,60,60}) IFS(A2>1,1,TRUE,2) TEXTJOIN("-",TRUE,B2:B5) STDEV.S(A2:A5)
  MAXIFS(A2:A5,B2:B5,"a") NETWORKDAYS(C3,EOMONTH(C3,1)) DATEDIF(C3,C3+400,"m") VLOOKUP(2.5,A2:B5,2) RANK(A3,A2:A5) COUNTIF(C2:C5,">0")
  TEXT(1234.5,"£#,##0") TEXT(-2,"+£0.00;-£0.00;–") TEXT(21,"0°")
  Log!D2 CHOOSE(2,Log!D2,Log!D3) OFFSET(Log!D2,1,0) INDEX(Log!D2:D4,3)`.split(/\s+/)

test.skipIf(NO_LIBREOFFICE)(
  'LibreOffice calculates the values that Muster stored',
  async () => {
    const hard = [
      table('n|t|d', '1|a|', '2|b|2031-03-01', '3|a|', '4|b|'),
      table('Formula', ...HARD.map((formula) => `\`=${formula}\``)),
    ]
    const { bytes } = await write(`${MODEL}\n## Hard\n${hard.join('\n\n')}`)
    // Without its stored values, LibreOffice has to calculate each formula.
    const entries = Object.entries(unzipSync(bytes)).map(([path, part]) => [
      path,
      strToU8(strFromU8(part).replaceAll(/(?<=<\/f>)<v>.*?<\/v>/g, '')),
    ])
    const file = join(tempFolder(), 'a.xlsx')
    writeFileSync(file, zipSync(Object.fromEntries(entries)))
    const [saved] = await convert(tempFolder(), 'xlsx', [file])
    expect(storedValues(bytes)).toEqual(storedValues(readFileSync(saved!)))
  },
  60_000,
)
