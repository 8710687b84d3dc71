import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { readDocument, renderDocument } from '../documents.ts'

const EXACT = [
  '120*60*75',
  'a*b + (c+1)*2*(d)',
  '2**3**4',
  '__init__.py',
  'file_a_b',
  'src/**/*.ts and *.csv, a/*/b/*/c',
  String.raw`C:\data\_old\.git`,
  String.raw`\\server\share`,
  String.raw`^\d+\.\d+`,
  'https://example.org/a_b_c',
]
const FORMATTED = {
  '**Total** cost': 'Total cost',
  '**A**/**B**, *c*': 'A/B, c',
  '`a*b*c`': 'a*b*c',
  [String.raw`3\*4\*5`]: '3*4*5',
  '[Offer](https://example.org/x)': 'Offer (https://example.org/x)',
  'one | too many': 'one | too many',
}

test.each(['a.xlsx', 'a.csv'])('a cell of %s reads back as it was written', async (name) => {
  const rows = [...EXACT, ...Object.keys(FORMATTED)].map((cell) => `| row | ${cell} |`)
  const file = join(tempFolder(), name)
  writeFileSync(file, (await renderDocument(name, ['| Name | Text |', '|---|---|', ...rows].join('\n'))).bytes)
  const cells = [...(await readDocument(file)).text.matchAll(/^\d+: row \| (.*)$/gm)].map(([, cell]) => cell)
  expect(cells).toEqual([...EXACT, ...Object.values(FORMATTED)])
})
