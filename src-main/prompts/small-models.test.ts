import { expect, test } from 'vitest'
import { planGrammar, tableTotals, verdictGrammar } from './small-models.ts'

const SKILLS = ['web', 'shell'].map((name) => ({ name, description: '', isDefault: false }))

/** Every plan that may be written, as the fields of its tasks. */
function plansFor(brief: string, files: string[] = [], mustSplit = false): any[][] {
  const grammar: any = planGrammar({ brief, skills: SKILLS as any, files, mustSplit })
  return grammar.properties.tasks.anyOf.map(({ items }: any) => items.map((task: any) => task.properties))
}
const onlyTask = (brief: string, files?: string[]) => plansFor(brief, files)[0]![0]

test('a short brief is one task, and tasks can depend only on earlier ones', () => {
  expect(plansFor('Which region sold most, and what is the total? Answer briefly.', ['inputs/a.csv'])).toHaveLength(1)
  expect(plansFor('Read on. '.repeat(500))).toHaveLength(8)
  const longest = plansFor('Write one.md, two.md and three.md.').at(-1)!
  expect(longest.map(({ dependsOn }) => dependsOn.items?.enum)).toEqual([undefined, ['task1'], ['task1', 'task2']])
})

test.each([
  ['We need a note, so tell us what I should do.', false],
  ['Summarise the approved budget.', false],
  ['Schreibe uns eine Notiz.', false],
  ['Draft the note and wait for my approval.', true],
  ['Entwirf eine Notiz zur Freigabe.', true],
])('whether "%s" may stop at a gate; no task goes to a person', (brief, may) => {
  expect('gate' in onlyTask(brief)).toBe(may)
  expect(
    plansFor(brief)
      .flat()
      .filter((task) => 'assignee' in task),
  ).toEqual([])
})

test('`each` names patterns of attached files that do not fit, and never stands on the last task', () => {
  const files = ['inputs/a.b.pdf', 'inputs/c.pdf', 'inputs/x/d.csv']
  const plans = plansFor('Compare them.', files, true)
  expect(plans[1]![0].each.anyOf[1].enum).toEqual(['inputs/*.pdf', 'inputs/x/*.csv'])
  expect(plans.map((tasks) => tasks.at(-1).each)).toEqual([undefined, undefined])
  expect(
    plansFor('Compare them.', files)
      .flat()
      .filter((task) => 'each' in task),
  ).toEqual([])
})

test.each([
  ['Write it as main.rs.', [], ['a.rs']],
  ['Answer in a short Word memo', ['inputs/sales.csv'], ['a.docx']],
  ['Summarise this PDF, offer.pdf.', ['inputs/offer.pdf'], ['a.docx', 'a.md', 'a.pdf']],
  ['Write a 100 Word poem.', [], ['a.docx', 'a.md', 'a.pdf']],
])('the output of "%s" has the format that was asked for', (brief, files, allowed) => {
  const pattern = new RegExp(onlyTask(brief, files).output.pattern)
  expect(['a.docx', 'a.md', 'a.pdf', 'a.rs', 'a.aiai'].filter((name) => pattern.test(name))).toEqual(allowed)
})

test.each([
  [
    'A 100-word description.',
    [
      [80, 120],
      [0, 100],
      [100, 200],
    ],
  ],
  ['Between 800 and 1,000 words.', [[800, 1000]]],
  [
    'Für 2026, in 50 Wörtern.',
    [
      [40, 60],
      [0, 50],
      [50, 100],
    ],
  ],
  ['An email to our 2026 customers.', undefined],
])('the word limits of "%s"', (brief, limits) => {
  expect(onlyTask(brief).checks?.properties.words.enum).toEqual(limits)
})

test('a skill is on offer only where the brief speaks of it', () => {
  expect(onlyTask('Write a haiku.').skills).toBeUndefined()
  expect(onlyTask('Summarise https://example.com/a').skills.items.enum).toEqual(['web'])
})

test('a table is totalled by each column that groups its rows', () => {
  const rows = [
    ['a', 'North', 0.1],
    ['b', 'South', 5],
    ['c', 'North', 0.2],
    ['d', 'South', null],
  ]
  expect(tableTotals({ name: '', columns: ['Id', 'Region', 'Amount'], rows, notes: [] })).toEqual([
    'Total Amount by Region, highest first: South 5; North 0.3',
    'Total Amount of all rows: 5.3',
  ])
})

test('a review has one entry for each output, in order', () => {
  const { outputs }: any = verdictGrammar(['a.md', 'b.md']).properties
  expect(outputs.minItems).toBe(2)
  expect(outputs.items.map((entry: any) => entry.properties.path.const)).toEqual(['a.md', 'b.md'])
})
