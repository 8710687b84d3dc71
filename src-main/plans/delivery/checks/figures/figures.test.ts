import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../../tests/support/core.ts'
import { testEngine } from '../../../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../../../tests/support/model-server.ts'
import { planOf, seededRandom } from '../../../../../tests/support/plans.ts'
import { findClaims } from './claims.ts'
import { agrees } from './compare.ts'
import { findFigures } from './find-figures.ts'

test.each([
  ['$4.2m', '4,213,000 dollars', true],
  ['€184.3 million', '184,312', true],
  ['1.234,50 €', 'EUR 1,234.50', true],
  ['12.5%', '0.1254', true],
  ['2.25%', '225 bps', true],
  ['2 years', 'twenty-four (24) months', true],
  ['38.4 MWh', '38,420 kWh', true],
  ['about 20%', '19%', true],
  ['CHF 1’200', '1 200 CHF', true],
  ['20%', '19%', false],
  ['19%', '9%', false],
  ['$50', '€50', false],
  ['30 days', '30 months', false],
  ['2 years', '18 months', false],
  ['£4.2m', '£4.2bn', false],
  ['six weeks', '8 weeks', false],
])('%s against %s', (written, source, holds) => {
  expect(agrees(findFigures(written)[0]!, findFigures(source)[0]!)).toBe(holds)
})

test('dates, clauses and codes are no figures', () => {
  expect(
    findFigures('On 3 March 2027 at 09:30, clause 4.2 of ISO 9001 (Q3, § 7, 2026-01-31, A4) gave 5%.'),
  ).toMatchObject([{ text: '5%' }])
})

test('any amount agrees with itself in any locale, and no text breaks the readers', () => {
  const random = seededRandom(3)
  const pieces = ['|', '[^1]', '(', ')', '"', '. ', '\n', '1', ',', '%', '€', 'm', '-', ' ', '[^1]: ', '0']
  for (let round = 0; round < 300; round++) {
    const amount = Math.round(random() * 10 ** (3 + (round % 7))) / 100
    const written = ['en-US', 'de-DE', 'fr-FR', 'en-IN', 'de-CH'].map(
      (locale) => findFigures(amount.toLocaleString(locale, { style: 'currency', currency: 'EUR' }))[0]?.value,
    )
    expect(written).toEqual(Array(5).fill(amount))
    const noise = Array.from({ length: 60 }, () => pieces[Math.floor(random() * pieces.length)]).join('')
    for (const { text } of findClaims(noise, () => false))
      for (const { value } of findFigures(text)) expect(value).toBeGreaterThanOrEqual(0)
  }
})

test('a wrong figure goes back to its task, and the receipt shows the calculation and what has no source', async () => {
  const terms = join(tempFolder(), 'terms.txt')
  writeFileSync(terms, 'Holidays carry a surcharge of 9%. VAT is 19%.\n\nThe fee is 4250 a month.')
  const code = 'Number(/fee is (\\d+)/.exec(readFile("inputs/terms.txt"))[1]) * 36 * 1.043'
  const report = (rate: number, total: string) =>
    `# Terms\n\nThere is a ${rate}% surcharge.[^1] The total is about $${total}.[^2] Rivals ask $777.\n\nSource: terms.txt\n\n[^1]: terms.txt: "a surcharge of 9%"\n[^2]: Calculation 1: three years`
  const { run, call, server } = await testEngine(({ kind, turn, prompt }) => {
    if (kind === 'review') return PASSED
    if (turn === 0) return useTool('run_js', { code })
    return prompt.includes('The review found') ? report(9, '160,000') : report(19, '190,000')
  })
  const { projectId, verdict } = await run({ plan: planOf({ a: [] }), attachments: [terms], review: true })
  expect(server.calls[2]!.last).toMatch(/^Some citations do not hold[^]*19% does not match/)
  expect(server.calls[4]!.last).toMatch(/\[Calculation 1\]$/)
  expect(server.calls[3]!.prompt).toMatch(
    /19% does not match.*"a surcharge of 9%" gives 9%[^]*190,000 does not match.*calculation 1 gives 159579/,
  )
  expect(server.calls[5]).toMatchObject({
    kind: 'review',
    prompt: expect.stringContaining('$777 in "Rivals ask $777."'),
  })
  expect(verdict).toBe('passed')
  const receipt = await call('outputs.receipt', { projectId, path: 'a.md' })
  expect(receipt.calculations).toMatchObject([{ number: 1, code, inputs: ['inputs/terms.txt'] }])
  expect(await call('outputs.passage', { projectId, ...receipt.citations[0]!.quotes[0]! })).toMatchObject({
    before: 'Holidays carry ',
    marked: 'a surcharge of 9%',
  })
})
