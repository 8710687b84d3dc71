import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { BUILT_IN_GENERATORS } from '../built-in.ts'
import { withFields } from './form-fields.ts'

test.for(BUILT_IN_GENERATORS)('the generator $name runs to a document', async ({ plan, files }) => {
  const { run, server } = await testEngine(() => '# Summary\n\nOne.\n\n# Recommendation\n\nTwo.\n\n# Sources\n\nNone.')
  const asked = Object.entries(plan.inputs!).filter(([, input]) => input.default === undefined)
  const folder = writeFiles(tempFolder(), { 'a.csv': 'x,y\n1,2\n', 'more/b.txt': 'Text' })
  const attachments = files ? [join(folder, 'a.csv'), join(folder, 'more')] : []
  const project = await run({ plan, attachments, inputs: Object.fromEntries(asked.map(([name]) => [name, 'bees'])) })

  expect(project).toMatchObject({
    status: 'done',
    problem: null,
    outputs: [{ path: expect.stringMatching(/\.docx$/) }],
  })
  expect(server.calls.map(({ prompt }) => prompt).join()).not.toMatch(/\{\w+\}/)
})

test("a project's plan is saved as a generator, and runs with other words and files", async () => {
  const { call, run, server } = await testEngine(() => 'Done.')
  const folder = writeFiles(tempFolder(), { 'a.txt': 'A', 'b.txt': 'B' })
  const { id: projectId } = await call('projects.create', {
    attachments: [join(folder, 'a.txt')],
    plan: { title: 'Lisbon guide', tasks: [{ key: 'read', each: '*.txt', instructions: 'Find Lisbon in {file}.' }] },
  })
  const plan = await call('plans.get', { projectId })
  const saved = await call('generators.save', { name: 'City guide', plan, fields: [{ label: 'City', text: 'Lisbon' }] })
  expect((await call('generators.list', {}))[0]).toEqual({ ...saved, files: 'Files' })

  const project = await run({ plan: saved.plan, inputs: { city: 'Porto' }, attachments: [join(folder, 'b.txt')] })
  expect(project.title).toBe('Porto guide')
  expect(server.calls[0]!.prompt).toContain('Find Porto in inputs/b.txt.')
  await call('generators.remove', { id: saved.id })
  expect(await call('generators.list', {})).toEqual(BUILT_IN_GENERATORS)
})

test.for([
  ['Art, art and an article', [['Topic', 'art']], '{topic}, {topic} and an article'],
  [
    'New York and York',
    [
      ['A', 'York'],
      ['B', 'New York'],
    ],
    '{b} and {a}',
  ],
  [
    'The file {file} costs $5 (net)',
    [
      ['File', 'file'],
      ['Price', '$5 (net)'],
    ],
    'The {file_2} {file} costs {price}',
  ],
  ['東京の天気', [['都市', '東京']], '{field}の天気'],
] as const)('fields are found in %j', ([instructions, fields, marked]) => {
  const { plan } = withFields(
    { plan: { tasks: [{ key: 'a', instructions }] } },
    fields.map(([label, text]) => ({ label, text })),
  )
  expect(plan.tasks[0]!.instructions).toBe(marked)
})

test('a field whose words are not in the plan is refused', () => {
  const plan = { tasks: [{ key: 'a', instructions: 'Write.' }] }
  expect(() => withFields({ plan }, [{ label: 'City', text: 'Lisbon' }])).toThrow(/"Lisbon" does not stand in the plan/)
})
