import { expect, test } from 'vitest'
import { planGrammar } from './plan-grammar.ts'

const tasksFor = (brief: string, files: string[] = []): any[] =>
  (planGrammar({ brief, skills: [], files }) as any).properties.tasks.items.map((task: any) => task.properties)

test('a short brief has room for few tasks, and each can depend only on earlier ones', () => {
  expect(tasksFor('Write a haiku.')).toHaveLength(1)
  expect(tasksFor('Read, '.repeat(50))).toHaveLength(8)
  expect(tasksFor('Read, compare, write.').map(({ dependsOn }) => dependsOn.items?.enum)).toEqual([
    undefined,
    ['task1'],
    ['task1', 'task2'],
  ])
})

test.each([
  ['Summarise the note.', false],
  ['Draft the note and wait for my approval.', true],
  ['Entwirf eine Notiz zur Freigabe.', true],
])('whether "%s" may stop for a person', (brief, may) => {
  expect('gate' in tasksFor(brief)[0]).toBe(may)
})

test('`each` can name only patterns that match attached files', () => {
  expect(tasksFor('Go', ['inputs/a.b.pdf', 'inputs/c.pdf', 'inputs/x/d.csv'])[0].each.enum).toEqual([
    'inputs/*.pdf',
    'inputs/x/*.csv',
  ])
})

test('an output has a usual extension, or one that the brief names', () => {
  const pattern = new RegExp(tasksFor('Write it as main.rs.')[0].output.pattern)
  expect(['a.docx', 'main.rs', 'a.aiai'].map((name) => pattern.test(name))).toEqual([true, true, false])
})
