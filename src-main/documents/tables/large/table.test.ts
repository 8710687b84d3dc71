import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../tests/support/core.ts'
import { readCsv } from '../../read/csv.ts'
import { unshare } from '../../shared-text.ts'
import { streamCsv } from './table.ts'

function expectSameReading(bytes: Buffer, partBytes = 4096) {
  const file = join(tempFolder(), 'a.csv')
  writeFileSync(file, bytes)
  for (const expected of JSON.parse(unshare(readCsv(bytes, 'a.csv').tablesJson!))) {
    const { columns, notes, ...table } = streamCsv({ file, name: 'a.csv', partBytes }, expected.name || undefined)
    const rows = [...table.rows]
    expect({ name: expected.name, columns, rows, notes }).toEqual(expected)
  }
}

const lines = (line: (at: number) => string, length = 5000) => Array.from({ length }, (_, at) => line(at)).join('\n')

test.each(
  Object.entries({
    'a late code': `Zip,N\n${lines((at) => `${at === 4001 ? '00420' : 10_000 + at},${at}`)}`,
    'a late proof of the day': `Day,N\n${lines((at) => `${at === 4001 ? 13 : '01'}/02/2031,${at}`)}`,
    'a late decimal comma': `Name;N\n${lines((at) => `x;${at === 4001 ? '1,5' : '1,250'}`)}`,
    'a late second currency': `Name,N\n${lines((at) => `x,${at === 4001 ? '€' : '$'}5`)}`,
    'a late word, subtotal and extra cell': `Name,N\n${lines((at) => ({ 4001: 'x,n/a', 4003: 'Subtotal,3', 4005: 'x,1,2' })[at] ?? 'x,1')}`,
    "a formula's error": `Name,N\n${lines((at) => `x,${at === 4001 ? '#DIV/0!' : 1}`)}`,
    'a repeated header': lines((at) => (at % 200 === 0 || at === 4990 ? 'Name,N' : `x,${at}`)),
    'a header repeated after a gap': lines((at) => (at % 999 === 0 ? '\nName,N' : `x,${at}`)),
    'a second table below': `Name,N\n${lines(() => 'x,1')}\nTotal,5000\n\nCosts\nKind,Sum\n${lines(() => 'y,2.5', 900)}`,
    'a small table above the main one': `Key,N\na,1\nb,2\n\nName,N,M\n${lines(() => 'x,1,2')}\n\nKind,Sum\ny,2`,
    'an unlabelled sum': `Name,N\n${lines(() => 'x,0.1')}\n,500\n`,
    'a title, a total and a remark': `sep=;\nSales\n\nName;N\n${lines((at) => `x;${at},5`)}\nTotal;1\n\nExported today\n;\n;\n`,
  }),
)('%s is read as in a small file', (_, text) => expectSameReading(Buffer.from(text)))

test('any cells, encoding and line ends are read as in a small file, wherever a part ends', async () => {
  const cell = fc.constantFrom('Müller', '"a\nb\n"', '"say ""hi"""', '"a,b;c"', '', 'Crème brûlée')
  const arbitraries = [
    fc.array(cell, { minLength: 1, maxLength: 7 }),
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.constantFrom('utf8', 'utf16', 'windows-1252'),
    fc.integer({ min: 500, max: 3000 }),
  ] as const
  const property = fc.asyncProperty(...arbitraries, async (cells, mark, end, encoding, partBytes) => {
    const text = `Größe${mark}Note${mark}N\n${lines((at) => ['Käse', cells[at % cells.length], at].join(mark), 500)}\n`
    expectSameReading(iconv.encode(text.replaceAll('\n', end), encoding, { addBOM: true }), partBytes)
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
})

test('very many repeated headers are counted, and too many tables or a wrong name are reported', () => {
  const file = join(tempFolder(), 'a.csv')
  function read(text: string, table?: string) {
    writeFileSync(file, text)
    const { rows, notes } = streamCsv({ file, name: 'a.csv' }, table)
    return [[...rows].length, notes.at(-1)]
  }
  expect(read(lines((at) => (at % 50 ? 'x,1' : 'Name,N')))).toEqual([4900, expect.stringContaining('99 rows repeat')])
  expect(read(lines((at) => `Name,Sum of ${at}\nx,1\ny,2\n`, 60))[1]).toContain('They were read as one')
  expect(() => read('Name,N\nx,1', 'Costs')).toThrow('no table "Costs"')
})

test('a quote that is never closed is named by its row', () => {
  const text = `A,B\n${lines((at) => (at === 998 ? 'x,"1' : 'x,1'))}`
  expect(() => expectSameReading(Buffer.from(text))).toThrow('a quote in row 1000')
})
