import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { writeFiles } from '../../../tests/support/team-files.ts'
import { BUILT_IN_GENERATORS } from '../built-in.ts'
import { withFields } from './form-fields.ts'
import { withoutOldFiles } from './old-files.ts'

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
  await call('generators.restore', { id: saved.id })
  expect((await call('generators.list', {}))[0]).toEqual(saved)
})

test("a generator keeps its project's agents, and nothing of the old value or the old files", async () => {
  const { call, run, server } = await testEngine(() => 'Done.')
  const folder = writeFiles(tempFolder(), { 'São Paulo notes.txt': 'A', 'porto.txt': 'B' })
  const scout = {
    key: 's',
    name: 'Sam',
    role: 'São Paulo scout',
    systemPrompt: 'You know São Paulo.',
    color: '#5b6ee1',
  }
  const instructions = 'Read `inputs/São Paulo notes.txt`, and write sao-paulo-guide.md on São Paulo.'
  const { id: projectId } = await call('projects.create', {
    attachments: [join(folder, 'São Paulo notes.txt')],
    team: { name: 'Crew', agents: [scout] },
    plan: {
      title: 'Guide',
      brief: 'Use São Paulo notes.txt.',
      tasks: [{ key: 'a', role: scout.role, instructions, output: 'sao-paulo-guide.md' }],
    },
  })
  const { plan, team, files } = await call('generators.save', {
    name: 'City guide',
    projectId,
    plan: await call('plans.get', { projectId }),
    fields: [{ label: 'City', text: 'São Paulo' }],
  })
  const { outputs } = await run({ plan, team, inputs: { city: 'New York' }, attachments: [join(folder, 'porto.txt')] })
  const { system, prompt } = server.calls[0]!
  expect([files, outputs[0]!.path]).toEqual(['Files', 'new-york-guide.md'])
  expect(system).toContain('Your name is Sam. Your role: New York scout.\n\nYou know New York.')
  expect(prompt).toContain('Read the attached .txt file, and write new-york-guide.md on New York.')
  expect(system + prompt).not.toMatch(/paulo|\{city/i)
})

test.for([
  ['Sum inputs/2031/sales.csv.', 'Sum the attached .csv file.'],
  [
    'Read inputs/cvs/ and inputs/{name}.csv, all in inputs/.',
    'Read the attached folder and inputs/{name}.csv, all in inputs/.',
  ],
  [
    'Hold inputs/offer.pdf against inputs/rules.pdf',
    'Hold the attached .pdf file that takes the place of “offer” against the attached .pdf file that takes the place of “rules”',
  ],
])('old paths are described in %j', ([instructions, general]) => {
  const { plan } = withoutOldFiles(
    { plan: { tasks: [{ key: 'a', instructions: instructions!, each: 'inputs/2031/*.csv' }] } },
    [],
  )
  expect(plan.tasks).toMatchObject([{ instructions: general, each: '**/*.csv' }])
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
