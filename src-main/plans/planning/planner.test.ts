import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { PASSED } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const plan = planOf({
  research: { role: 'researcher' },
  write: { role: 'writer', dependsOn: ['research'], output: 'a.md' },
})
const good = JSON.stringify(plan)

test('a brief becomes a plan with a team, waits for Start, and ends in a reviewed output', async () => {
  const { call, settled, server } = await testEngine(({ kind, task }) =>
    kind === 'plan'
      ? `Sure {ok}!\n\`\`\`json\n${good.replace(/}$/, ',}')}\n\`\`\``
      : kind === 'review'
        ? PASSED
        : `By ${task}`,
  )
  const { id: projectId } = await call('projects.create', { brief: 'Write about otters.' })
  expect(await settled(projectId)).toMatchObject({ status: 'draft', title: 'Test plan', tasksTotal: 2 })
  expect((await call('agents.list', { projectId })).map(({ role }) => role)).toEqual(['researcher', 'writer'])
  const { cost, run } = await call('projects.resume', { projectId })
  expect(run).toEqual(['research', 'write'])
  expect(cost!.highUsd).toBeGreaterThan(cost!.lowUsd)
  expect(server.calls).toHaveLength(1)

  await call('projects.start', { projectId })
  const project = await settled(projectId)
  expect(project).toMatchObject({ status: 'done', verdict: 'passed', problem: null, hold: null })
  expect(project.read('a.md')).toBe('By write')
  expect(project.costUsd).toBeCloseTo((server.billed.input + 2 * server.billed.output) / 1e6, 9)
  expect(project.trace.at(-1)!.text).toBe(
    `Done. 2 of 2 tasks finished; 1 output; about $${project.costUsd!.toFixed(4)}.`,
  )
})

test('a cycle and a cut-off reply go back with the reason', async () => {
  const replies = [JSON.stringify(planOf({ a: ['b'], b: ['a'] })), good.slice(0, -20), good]
  const { run, server } = await testEngine(({ turn }) => replies[turn]!)
  expect(await run({ brief: 'Go', start: false })).toMatchObject({ status: 'draft', tasksTotal: 2 })
  expect(server.calls.map(({ last }) => last).slice(1)).toEqual([
    expect.stringContaining('cycle: a → b → a'),
    expect.stringContaining('cut off'),
  ])
})

test('after two corrections the project fails with the reason, and Continue plans afresh', async () => {
  let reply = JSON.stringify(planOf({ a: ['ghost'] }))
  const { run, call, settled, server } = await testEngine(() => reply)
  const { projectId, ...failed } = await run({ brief: 'Go' })
  expect(failed).toMatchObject({ status: 'failed', tasksTotal: 0, problem: expect.stringContaining('"ghost"') })
  expect(server.calls).toHaveLength(3)
  reply = good
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasksDone: 2 })
})

test('a reply without a plan fails in plain words, while the model is told what it lacks', async () => {
  const { run, server } = await testEngine(() => 'I would rather not.')
  expect((await run({ brief: 'Go' })).problem).toBe(
    "Planning failed. The model's reply was not a plan that Muster can read. Try again, or choose another model.",
  )
  expect(server.calls[1]!.last).toContain('no JSON object')
})

test('a revision in words keeps finished tasks that it leaves alone, and their due dates', async () => {
  const revised = planOf({
    research: { role: 'researcher' },
    write: { role: 'writer', dependsOn: ['research'] },
    polish: { dependsOn: ['write'], output: 'a.md' },
  })
  const { run, call, settled, server } = await testEngine(({ kind, task }) =>
    kind === 'plan' ? JSON.stringify(revised) : `By ${task}`,
  )
  const { projectId } = await run({ plan })
  await call('tasks.setDue', { projectId, key: 'write', due: '2031-01-02' })
  await call('plans.revise', { projectId, request: 'Add a polish step.' })
  expect(await settled(projectId)).toMatchObject({
    status: 'draft',
    statuses: { research: 'done', write: 'done', polish: 'pending' },
    tasks: { write: { due: '2031-01-02' } },
  })
  await call('projects.start', { projectId })
  const project = await settled(projectId)
  expect(server.calls.flatMap(({ task }) => task ?? [])).toEqual(['research', 'write', 'polish'])
  expect(project.outputs).toMatchObject([{ path: 'a.md', taskKey: 'polish' }])
  expect(project.read('a.md')).toBe('By polish')
})

test('a revision that fails leaves the plan as it was', async () => {
  const { run, call, settled } = await testEngine(() => 'I cannot.')
  const { projectId } = await run({ plan, start: false })
  await call('plans.revise', { projectId, request: 'Shorter.' })
  expect(await settled(projectId)).toMatchObject({
    status: 'draft',
    tasksTotal: 2,
    problem: expect.stringContaining('unchanged'),
  })
})

test('a brief without a model is refused plainly', async () => {
  const env = { OPENAI_BASE_URL: undefined, MUSTER_MODEL: undefined, MUSTER_PRICE: undefined }
  const { call } = await testEngine(() => good, { env })
  await expect(call('projects.create', { brief: 'Go' })).rejects.toThrow('No model is set up.')
})

test('a revision that was cancelled and continued leaves tasks that Start runs', async () => {
  const { run, call, settled } = await testEngine(({ kind }) => (kind === 'plan' ? good : 'Text'))
  const { projectId } = await run({ plan, start: false })
  await call('plans.revise', { projectId, request: 'Shorter.' })
  await call('projects.cancel', { projectId })
  await call('projects.continue', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'draft', statuses: { research: 'pending' } })
  await call('projects.start', { projectId })
  expect(await settled(projectId)).toMatchObject({ status: 'done', problem: null })
})

test("a plan's slips are mended without a second call", async () => {
  const reply = planOf({
    deck: { output: 'deck.zip', checks: { pages: [1, 2] } },
    letter: { output: 'letter.doc', checks: { pages: [1, 2] } },
    look: { skills: ['Web'] },
  })
  const { run, call, server } = await testEngine(() => JSON.stringify(reply))
  const { projectId } = await run({ brief: 'Go', start: false })
  expect((await call('plans.get', { projectId })).tasks).toMatchObject([
    { output: 'deck.zip', checks: expect.not.objectContaining({ pages: [1, 2] }) },
    { output: 'letter.doc', checks: { pages: [1, 2] } },
    { skills: ['web'] },
  ])
  expect(server.calls).toMatchObject([{ system: expect.stringMatching(/has files, compute\..* web \(Read web pages/) }])
})

test.each([
  [2e9, true],
  [17e9, false],
])('whether a model of %d bytes is held by grammar and spared the guides', async (size, isSmall) => {
  const routes = {
    '/props': { default_generation_settings: { n_ctx: 32_000 } },
    '/v1/models': { data: [{ id: 'scripted', meta: { size } }] },
  }
  const sales = join(tempFolder(), 'sales.csv')
  writeFileSync(sales, 'Region,Amount\nNorth,5\nSouth,7\nNorth,4\n')
  const { run, server } = await testEngine(
    ({ kind }) => (kind === 'plan' ? good : kind === 'review' ? PASSED : 'Text'),
    { routes },
  )
  await run({ brief: 'Which region sold most?', attachments: [sales], review: true })
  const [planning, , last, review] = server.calls
  expect([last!.tools.length === 0, review!.tools.length === 0]).toEqual([isSmall, isSmall])
  expect('grammar' in review!.body).toBe(isSmall)
  expect(planning!.body.grammar?.includes('task1') ?? false).toBe(isSmall)
  expect(/<file name>|```chart/.test(last!.system + last!.prompt)).toBe(!isSmall)
  expect(last!.prompt.includes('Total Amount by Region, highest first: North 9; South 7')).toBe(isSmall)
})

test('a brief that cannot be planned can be done as a single task', async () => {
  const { run, call, settled } = await testEngine(({ kind, prompt }) =>
    kind === 'plan' ? 'I cannot.' : `Otters: ${prompt.includes('Write about otters.')}`,
  )
  const { projectId, status } = await run({ brief: 'Write about otters.' })
  expect(status).toBe('failed')
  expect(await call('plans.useOneTask', { projectId })).toMatchObject({ status: 'draft', tasksTotal: 1, problem: null })
  await expect(call('plans.useOneTask', { projectId })).rejects.toThrow('could not be planned')
  await call('projects.continue', { projectId })
  const project = await settled(projectId)
  expect(project.read(project.outputs[0]!.path)).toBe('Otters: true')
})
