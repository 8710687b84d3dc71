import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { guardFormulas } from './csv-guard.ts'

test.for([
  '=1+1',
  '@SUM(A1)',
  '+SUM(1)',
  '-A1',
  '-2+3',
  '-5-A1',
  '+1-SUM(1)',
  '-1e1*SUM(1)',
  '-5,5+SUM(1)',
  "-2+cmd|' /C calc'!A0",
  "- x+cmd|' /C calc'!A0",
  "-'[http://a.test/b.xlsx]c'!A1",
  '-"a"&B1',
])('%s is guarded after any separator', (cell) => {
  for (const before of ['', '\uFEFF', 'a,', 'a;', 'a\t', 'a|', 'a\r', 'a,"', 'a,"b;', 'a,"b\n', 'sep=:\na:']) {
    expect(guardFormulas(`${before}${cell}\n`)).toBe(`${before}'${cell}\n`)
  }
})

test.for([
  '-5 kg',
  '+1-555-0100',
  '+1 (555) 010-0100 ext. 5',
  '+44 (0)20 7946 0000',
  '-3 °C',
  '-$1,250.50',
  '-5% (est.)',
  '-12 km/h',
  '-5/kg',
  '-1.5e-3',
  '+/-5',
  '-',
  '"-"',
  '--',
  '"5,-"',
  '-5,+3,-1',
  '-5,https://a.test/Fee_(tax)?a=1&b=2',
  '"To do:\n- pack (today)\n- go"',
  '"Ask Ann, @bob or me; a = b"',
])('%s stays as it is', (cell) => {
  const csv = `a,b,c\n${cell},${cell},next\n`
  expect(guardFormulas(csv)).toBe(csv)
})

test('under no separator does a cell begin with an equals sign, and only apostrophes are added', async () => {
  const text = fc.string({ unit: fc.constantFrom(...',;\t|\n"= a1-'.split('')), maxLength: 30 })
  const property = fc.property(text, fc.constantFrom(',', ';', '\t', '|'), (csv, delimiter) => {
    const guarded = guardFormulas(csv)
    const cells = Papa.parse<string[]>(guarded, { delimiter }).data.flat()
    expect([cells.filter((cell) => /^ *=/.test(cell)), guarded.replaceAll("'", '')]).toEqual([[], csv])
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})
