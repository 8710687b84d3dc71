import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { MusterError } from '../../contract/errors.ts'
import { parseData } from '../delivery/data-file.ts'
import { checkPlan, readPlanFile } from './plan-file.ts'

function saved(name: string, content: string | Buffer) {
  const path = join(tempFolder(), name)
  writeFileSync(path, content)
  return path
}

const task = (fields: string) => `tasks:\n  - { key: a, instructions: Go, ${fields} }\n`

test('a bad plan file is refused by name, and nothing is created', async () => {
  const { call, home } = await testEngine(() => 'unused')
  const refusals = {
    [task('depends_on: [b]')]: 'Task "a" has the unknown field "depends_on". Did you mean "dependsOn"?',
    [task('dependsOn: [ghost]')]: 'unknown dependency "ghost"',
    [task('dependsOn: [a]')]: 'cycle: a → a',
    [task('output: ../escape.md')]: '"../escape.md"',
    [task('output: /etc/passwd')]: '"/etc/passwd"',
    [task('output: inputs/a.md')]: 'hold no outputs',
    [task('each: "inputs/*.pdf"')]: 'matches no attached file',
    [task('checks: { word: [1, 2] }')]: 'Did you mean "words"?',
    [`${task('title: x')}  - { key: a, instructions: Again }`]: 'both "a"',
    [`${task('output: a.md')}  - { key: b, instructions: Go, dependsOn: a }`]: 'other tasks depend on it',
    [`inputs: { topic: }\n${task('title: x')}`]: 'Missing input: "topic"',
    [`inputs: { topic: { label: , default: } }\n${task('title: x')}`]: 'Missing input: "topic"',
    [task('title: {topic}')]: '"title" must be text. Put it in quotes',
    [`${task('title: x')}---\n${task('title: y')}`]: 'line 3: a second document starts here',
    'tasks:\n  - key: a\n': 'Task "a" has no "instructions"',
    'tasks:\n  - key: a\n   instructions: [': 'plan.yaml, line 3',
    '': 'This is not a plan',
    'tasks:\r  - key: a\r': 'Task "a" has no "instructions"',
    [stringify(planOf(Object.fromEntries(Array.from({ length: 33 }, (_, at) => [`t${at}`, { role: `r${at}` }]))))]:
      '32',
  }
  for (const [text, reason] of Object.entries(refusals)) {
    await expect(call('projects.create', { planFile: saved('plan.yaml', text) })).rejects.toThrow(reason)
  }
  expect(await call('projects.list', {})).toEqual([])
  const folders = join(home, 'workspace', 'projects')
  expect(existsSync(folders) ? readdirSync(folders) : []).toEqual([])
})

test('a byte-order mark, CRLF and the case of the extension change nothing', async () => {
  const plan = planOf({ b: ['a'], a: { instructions: 'Zwei\nZeilen, 日本語' } })
  const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
  for (const path of [
    saved('p.YML', windows(stringify(plan))),
    saved('p.JSON', windows(JSON.stringify(plan, null, 2))),
  ]) {
    expect(checkPlan(await readPlanFile(path))).toEqual(plan)
  }
})

test('files past a limit, or in another encoding, are refused with the cause', async () => {
  await expect(readPlanFile(saved('p.yaml', Buffer.alloc(11 << 20)))).rejects.toThrow('10 MB')
  await expect(readPlanFile(saved('p.yaml', Buffer.from('title: café', 'latin1')))).rejects.toThrow('not UTF-8')
  expect(() => checkPlan({ tasks: Array.from({ length: 10_001 }) })).toThrow('10,000 tasks')
  expect(() => parseData('['.repeat(100_000), 'p.json')).toThrow('nested too deeply')
  const bomb = Array.from({ length: 20 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`)
  expect(() => parseData(['a0: &a0 x', ...bomb].join('\n'), 'p.yaml')).toThrow('alias')
})

test('any data is either a plan or refused as invalid', async () => {
  const fields = fc.dictionary(fc.constantFrom('key', 'instructions', 'dependsOn', 'output', 'checks'), fc.jsonValue())
  await fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.record({ tasks: fc.array(fields) })), (value) => {
      let outcome: unknown
      try {
        outcome = checkPlan(value).tasks
      } catch (error) {
        outcome = error
      }
      expect(outcome instanceof MusterError || Array.isArray(outcome)).toBe(true)
    }),
    { seed: 2, numRuns: 500 },
  )
})

test('inputs fill the plan once, and other braces stay', async () => {
  const { run, server, call } = await testEngine(() => 'Text')
  const plan = {
    ...planOf({ a: { instructions: 'On {topic} in {tone}, as {"json": {other}}', output: '{tone}.md' } }),
    title: 'About {topic}',
    inputs: { topic: { label: 'Topic' }, tone: { default: 'plain' } },
  }
  const project = await run({ plan, inputs: { topic: '{tone} $&' } })
  expect(project.title).toBe('About {tone} $&')
  expect(server.calls[0]!.prompt).toContain('On {tone} $& in plain, as {"json": {other}}')
  expect(project.read('plain.md')).toBe('Text')
  await expect(call('projects.create', { plan, inputs: { topik: 'x' } })).rejects.toThrow('no input "topik"')
})

test('`each` makes a task per file, and folds back into one in the plan', async () => {
  const { run, server, call } = await testEngine(({ task }) => `Result of ${task}`)
  const plan = planOf({ read: { each: 'inputs/*.txt', instructions: 'Read {file}.' }, sum: ['read'] })
  const attachments = [saved('a.txt', 'A'), saved('B.TXT', 'B'), saved('c.md', 'C')]
  const { projectId, tasks } = await run({ plan, attachments })
  expect(tasks.sum!.dependsOn.toSorted()).toEqual(['read:B.TXT', 'read:a.txt'])
  expect(server.calls.find(({ task }) => task === 'read: a.txt')!.prompt).toContain('Read inputs/a.txt.')
  expect((await call('plans.get', { projectId })).tasks).toMatchObject(plan.tasks)
})

test('text that looks like a number keeps its spelling', async () => {
  const text = `inputs: { version: { default: 3.10 }, zip: { default: 02134 } }
tasks:
  - { key: 1.1, instructions: Go }
  - { key: 1.10, instructions: Go, checks: { phrases: [4.50], words: [1, 20], schema: { const: 0.50 } } }`
  expect(checkPlan(await readPlanFile(saved('p.yaml', text)))).toMatchObject({
    inputs: { version: { default: '3.10' }, zip: { default: '02134' } },
    tasks: [{ key: '1.1' }, { key: '1.10', checks: { phrases: ['4.50'], words: [1, 20], schema: { const: 0.5 } } }],
  })
})

test('a dependency that is spelt another way is told its key', () => {
  expect(() => checkPlan(planOf({ fact_check: [], b: ['Fact check'] }))).toThrow(
    expect.objectContaining({ next: 'Did you mean "fact_check"?' }),
  )
})

test("an input within an output's name makes no folder", async () => {
  const { run } = await testEngine(() => 'Text')
  const plan = { ...planOf({ a: { output: 'trips/{to}.md' }, b: { output: '{path}' } }), inputs: { to: {}, path: {} } }
  const { outputs } = await run({ plan, inputs: { to: 'Porto / Braga: 2', path: 'notes/b.md' } })
  expect(outputs.map(({ path }) => path)).toEqual(['trips/Porto - Braga- 2.md', 'notes/b.md'])
})

const withSchema = (schema: object) => () =>
  checkPlan({ tasks: [{ key: 'a', instructions: 'Go', checks: { schema } }] })

test.each([
  [{ type: 'objekt' }, '"checks.schema.type": give one of object, array'],
  [{ requierd: ['name'] }, '"checks.schema.requierd": JSON Schema has no such keyword'],
  [{ properties: { name: 'string' } }, '"checks.schema.properties.name": give a schema'],
  [{ items: { required: true } }, '"checks.schema.items.required"'],
  [{ anyOf: [{ pattern: '(' }] }, '"checks.schema.anyOf.0.pattern": not a regular expression'],
  [{ $ref: '#/$defs/row' }, '"checks.schema.$ref": it leads nowhere'],
])('the schema %j is refused with the plan', (schema, cause) => {
  expect(withSchema(schema)).toThrow(`Task "a", ${cause}`)
})

test('a schema may refer to its own parts, and name a property like a keyword', () => {
  const row = { type: ['object', 'null'], properties: { type: { const: 1 }, next: { $ref: '#' } }, 'x-note': 1 }
  expect(withSchema({ type: 'array', items: { $ref: '#/$defs/row' }, $defs: { row } })).not.toThrow()
})

test('a syntax error shows its line, with what cannot be seen in it', () => {
  const next = 'The line is: title:<no-break space>Bees'
  expect(() => parseData('title:\u00A0Bees\ntasks: []', 'plan.yaml')).toThrow(expect.objectContaining({ next }))
})
