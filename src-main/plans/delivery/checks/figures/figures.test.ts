import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../../../tests/support/core.ts'
import { testEngine } from '../../../../../tests/support/engine.ts'
import { PASSED, useTool } from '../../../../../tests/support/model-server.ts'
import { planOf, seededRandom } from '../../../../../tests/support/plans.ts'
import { writeFiles } from '../../../../../tests/support/team-files.ts'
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

/** Runs one tool call, and gives a function that tells the verdicts on a sentence with one footnote. */
async function afterCall(tool: string, input: object) {
  const from = writeFiles(tempFolder(), {
    'sales.csv': 'region,sum\nNorth,1200.5\nNorth,779.5\nSouth,310\n',
    'memo.txt': 'Sales fell by 12% in May. The margin moved by -3.5%. The surcharge is 9%.',
  })
  const muster = await testEngine(({ turn }) =>
    turn === 0 ? useTool(tool, input) : 'It is 2,290.[^1]\n\n[^1]: Calculation 1',
  )
  const attachments = ['sales.csv', 'memo.txt'].map((name) => join(from, name))
  const { projectId } = await muster.run({ plan: planOf({ a: [] }), attachments })
  async function verdicts(sentence: string, note = 'Calculation 1', id = projectId) {
    const text = `${sentence}[^1]\n\n[^1]: ${note}`
    return (await muster.call('outputs.figures', { projectId: id, path: 'a.md', text })).map(({ verdict }) => verdict)
  }
  return { ...muster, projectId, verdicts }
}

test('a query is cited like a script, also for a sum that looks like a year', async () => {
  const sql = 'SELECT region, sum(sum) FROM "inputs/sales.csv" GROUP BY 1'
  const { verdicts, call, projectId } = await afterCall('run_sql', { sql })
  expect(await verdicts('North sold €1,980 and South €310.')).toEqual(['cited', 'cited'])
  expect(await verdicts('North sold €1,890.')).toEqual(['mismatch'])
  expect((await call('outputs.receipt', { projectId, path: 'a.md' })).calculations).toMatchObject([
    { language: 'sql', code: sql, inputs: ['inputs/sales.csv'] },
  ])
})

test('numbers that a script prints side by side are read one by one', async () => {
  const code = 'console.log(120, 450); console.log("fee", 4250, "days", 30, "year", 7315)'
  const { verdicts } = await afterCall('run_js', { code })
  expect(await verdicts('It costs £120, £450, £4,250 or £7,315.')).toEqual(Array(4).fill('cited'))
})

test('a rise does not pass for a fall', async () => {
  const { verdicts } = await afterCall('run_js', { code: '2290' })
  for (const [sentence, quote, verdict] of [
    ['Sales rose by 12%.', 'Sales fell by 12%', 'mismatch'],
    ['Sales: +12%.', 'Sales fell by 12%', 'mismatch'],
    ['The margin is up 3.5%.', 'moved by -3.5%', 'mismatch'],
    ['Sales were down 12%.', 'Sales fell by 12%', 'cited'],
    ['The margin saw a drop of 3.5%.', 'moved by -3.5%', 'cited'],
    ['May - 12% fewer sales.', 'Sales fell by 12%', 'cited'],
  ] as const)
    expect([sentence, await verdicts(sentence, `memo.txt: "${quote}"`)]).toEqual([sentence, [verdict]])
})

test("a figure from an earlier run's correction does not overrule this run's file", async () => {
  const { verdicts, call, settled, projectId } = await afterCall('run_js', { code: '2290' })
  await call('outputs.revise', { projectId, path: 'a.md', request: 'The surcharge is 19%.' })
  await settled(projectId)
  const claim = ['The surcharge is 19%.', 'memo.txt: "The surcharge is 9%"'] as const
  expect(await verdicts(...claim)).toEqual(['supported'])
  const next = await settled((await call('projects.again', { projectId })).id)
  expect(await verdicts(...claim, next.id)).toEqual(['mismatch'])
})

test('a rounded result of a calculation has a source, also where no footnote cites it', async () => {
  const { verdicts } = await afterCall('run_js', { code: 'console.log(8.87719, 0.155138, "29.49", 2364)' })
  const sentence = 'Cash lasts 8.9 months, sales grew 16% and it costs €29, not €47.'
  expect(await verdicts(sentence, 'A remark')).toEqual(['supported', 'supported', 'supported', 'unsourced'])
  expect(await verdicts('It takes €2,400.', 'A remark')).toEqual(['unsourced'])
  expect(await verdicts('It takes about €2,400.', 'A remark')).toEqual(['supported'])
})
