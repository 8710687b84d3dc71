import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { readCsv } from '../read/csv.ts'
import { unshare } from '../shared-text.ts'
import type { Table } from '../types.ts'

const read = (text: string) => readCsv(Buffer.from(text), 'a.csv')
const table = (text: string): Table => JSON.parse(unshare(read(text).tablesJson!))[0]
const column = (cells: string[], delimiter = ';') =>
  table(Papa.unparse([['Name', 'Value'], ...cells.map((cell) => ['x', cell])], { delimiter }))

test.for([
  ['clean', 'Day,Region,Sales\n2031-01-05,North,1250.5\n2031-02-17,South,980\n'],
  ['semicolons and decimal commas', 'Day;Region;Sales\n05.01.2031;North;1.250,50\n17.02.2031;South;980\n'],
  ['a byte-order mark, CRLF and tabs', '\uFEFFDay\tRegion\tSales\r\n5/1/2031\tNorth\t1250,5\r\n17/2/2031\tSouth\t980'],
  ['American spelling', 'Day,Region,Sales\n1/5/31,North,"$1,250.50"\n2/17/31,South,$980\n'],
  [
    'a title and empty rows',
    'Sales, by region\n\nDay;Region;Sales\n;;\n5 Jan 2031;North;1250,5\n\n17-Feb-31;South;980\n\n',
  ],
  ['a title as wide as the table', 'Made;by;Ann\n\nDay;Region;Sales\n2031/1/5;North;1250,5\n2031/2/17;South;980'],
  [
    'units, a total and a remark',
    'Day,Region,Sales\n,,[€]\n2031-01-05,North,1250.5\n2031-02-17,South,980\nTotal,,2230.5\n\nSource: till',
  ],
  [
    'a declared separator and an empty column',
    'sep=|\n|Day|Region|Sales\n|Jan 5, 2031| North |１２５０．５\n|Feb 17, 2031|South|980',
  ],
])('reads a table with %s', ([, text]) => {
  expect(table(text!)).toMatchObject({
    columns: ['Day', 'Region', 'Sales'],
    rows: [
      ['2031-01-05', 'North', 1250.5],
      ['2031-02-17', 'South', 980],
    ],
  })
})

test.for<[string[], unknown[]]>([
  [
    ['(1,200.50)', '−3', '4-'],
    [-1200.5, -3, -4],
  ],
  [
    ['12,5 %', '7 %'],
    [0.125, 0.07],
  ],
  [
    ["1'234.5", '1 000', '1,23,456'],
    [1234.5, 1000, 123_456],
  ],
  [
    ['00420', '10233'],
    ['00420', '10233'],
  ],
  [['4111111111111111'], ['4111111111111111']],
  [
    ['1.2.10', '12E3'],
    ['1.2.10', '12E3'],
  ],
  [
    ['3/25/2031 2:05 PM', '3/4/2031 12:00 AM'],
    ['2031-03-25 14:05:00', '2031-03-04'],
  ],
  [['+4917012345678'], ['+4917012345678']],
  [['31.02.2031'], ['31.02.2031']],
])('reads %j', ([cells, values]) => {
  expect(column(cells).rows.map((row) => row[1])).toEqual(values)
})

test.for<[string[], string]>([
  [['01/02/2031', '03/04/2031'], 'the day or the month comes first in dates such as 01/02/2031'],
  [['1.234', '5'], 'whether 1.234 has a decimal mark or a thousands mark'],
  [['€5', '$5'], 'it mixes € and $'],
])('leaves %j as text and says why', ([cells, cause]) => {
  const { rows, notes } = column(cells)
  expect(rows.map((row) => row[1])).toEqual(cells)
  expect(notes.join()).toContain(cause)
})

test('another column can settle a spelling', () => {
  expect(table('A;B;C;D\n1.234;0,5;01/02/2031;13/02/2031').rows).toEqual([[1234, 0.5, '2031-02-01', '2031-02-13']])
})

test('a table may lack a header, have years in it or repeat a name', () => {
  expect(table('North,5\nSouth,7')).toMatchObject({
    columns: ['A', 'B'],
    rows: [
      ['North', 5],
      ['South', 7],
    ],
  })
  expect(table(',2030,2030\nNorth,5,7').columns).toEqual(['A', '2030', '2030 (2)'])
})

test('one column of decimal commas is not two columns', () => {
  expect(table('Price\n1,5\n2,25\n3\n')).toMatchObject({ columns: ['Price'], rows: [[1.5], [2.25], [3]] })
})

test('the text numbers rows as a spreadsheet does, and warns of what a sum would miss', () => {
  expect(read('Title\n\nRegion;Sales\nNorth;1.250,50\n\nSouth;n/a').text.split('\n')).toEqual([
    '2 rows of data, each after its row number. Columns: A=Region, B=Sales',
    'Column Sales has 1 cell of text among its numbers, such as "n/a".',
    '1: Title',
    '3: Region | Sales',
    '4: North | 1250.50',
    '6: South | n/a',
  ])
})

test('a row that is too long is pointed out, and does not displace the header', () => {
  const { columns, notes } = table('Name,Sales\nAcme, Inc,5\nBolt, Ltd,6\nCrux,7')
  expect(columns.slice(0, 2)).toEqual(['Name', 'Sales'])
  expect(notes.join()).toContain('Row 2 has more cells than the header')
})

test('subtotals among the rows are pointed out', () => {
  const { notes } = table('Region,Sales\nOslo,1\nBergen,2\nNorway Total,3\nLund,4\nSubtotal,4\nTotal sales,7')
  expect(notes).toEqual(['Rows that may be totals, which a sum would count twice: 4, 6, 7.'])
})

test('a fence around a table is dropped, and a row that starts like one is not', () => {
  expect(table('```csv\nCode,Uses\n```js run(),5\n```').rows).toEqual([['```js run()', 5]])
})

test('an open quote is refused with its row', () => {
  expect(() => read('a,b\n1,2\n3,"4\n5,6')).toThrow('a.csv has a quote in row 3 that is never closed.')
})

test('the locale that saved a table does not change it', async () => {
  const row = fc.tuple(fc.constantFrom('North', 'a, b', 'c; d', '"e"', '東'), fc.integer({ min: -1e9, max: 1e9 }))
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE', 'en-IN')
  const property = fc.property(
    fc.array(row, { minLength: 1 }),
    locale,
    fc.constantFrom(',', ';', '\t'),
    (rows, locale, delimiter) => {
      const written = rows.map(([name, cents]) => [
        name,
        (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }),
      ])
      expect(table(Papa.unparse([['Name', 'Sum'], ...written], { delimiter })).rows).toEqual(
        rows.map(([name, cents]) => [name, cents / 100]),
      )
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 300 })
})

test('a header of two rows gives each column its whole name', () => {
  expect(table('Region,2030,,2031,\n,Units,Sales,Units,Sales\nNorth,1,2,3,4\nSouth,5,6,7,8').columns).toEqual([
    'Region',
    '2030 Units',
    '2030 Sales',
    '2031 Units',
    '2031 Sales',
  ])
})

test('tables below each other are read apart, and the main one comes first', () => {
  const tables = (text: string): Table[] => JSON.parse(unshare(read(text).tablesJson!))
  expect(tables('Region,Sum\nN,1\nS,2\n\nCosts\nItem,Cost\nRent,50\nPower,7\nWater,3')).toMatchObject([
    {
      rows: [
        ['N', 1],
        ['S', 2],
      ],
      notes: [expect.stringContaining('"(from row 5)"')],
    },
    { name: '(from row 5)', columns: ['Item', 'Cost'], rows: { length: 3 } },
  ])
  expect(tables('Name,Value\nRate,5\nYears,9\n\nItem,2030,2031\nRent,1,2\nPower,3,4')).toMatchObject([
    { columns: ['Item', '2030', '2031'] },
    { name: '(from row 1)', columns: ['Name', 'Value'] },
  ])
  // Neither a repeated header nor a row without figures starts a table.
  expect(tables('Region,Sum\nN,1\nS,2\n\nRegion,Sum\nE,3\n\nW,n/a\nX,4')).toMatchObject([{ rows: { length: 5 } }])
})

test('figures on two lines of a cell do not become one number', () => {
  expect(column(['12\n500', '3']).rows[0]).toEqual(['x', '12\n500'])
  expect(read('a,b\nx,"12\n500"').text).toContain('x | 12 <br> 500')
})
