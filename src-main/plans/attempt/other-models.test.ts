import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { type ModelCall } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'

const FAST = { env: { MUSTER_FAST_MODEL: 'quick', MUSTER_FAST_PRICE: '0.2,0.4' } }
const plan = planOf({ read: { model: 'fast' }, write: ['read'] })
const review = JSON.stringify({ outputs: [{ path: 'write.md', verdict: 'passed', reasons: [] }] })
const works = ({ kind }: ModelCall) => (kind === 'review' ? review : 'Text')
const modelsOf = (calls: ModelCall[]) => calls.map(({ task, kind, body }) => `${task ?? kind} ${body.model}`)

test('a fast task uses the fast model, and the cost range, Spend and a duplicate know it', async () => {
  const { run, call, settled, server } = await testEngine(works, FAST)
  const { projectId } = await run({ plan, start: false })
  const plain = await run({ plan, start: false, fastModel: null })
  const preview = await call('projects.resume', { projectId })
  expect(preview.models).toEqual([
    { model: 'quick', tasks: 1 },
    { model: 'scripted', tasks: 1 },
  ])
  expect(preview.cost!.highUsd).toBeLessThan(
    (await call('projects.resume', { projectId: plain.id })).cost!.highUsd * 0.7,
  )

  await call('projects.start', { projectId })
  await settled(projectId)
  expect(modelsOf(server.calls)).toEqual(['read quick', 'write scripted'])
  expect((await call('spend.get', { projectId })).byModel).toMatchObject([
    { model: 'quick', estimated: false },
    { model: 'scripted' },
  ])
  const copy = await settled((await call('projects.duplicate', { projectId })).id)
  expect([copy.fastModel?.model, copy.tasks.read!.model]).toEqual(['quick', 'fast'])
})

test('a failed attempt moves up to the main model', async () => {
  const { run, server } = await testEngine(
    ({ body }) => (body.model === 'quick' ? { status: 400, text: 'No.' } : 'Text'),
    FAST,
  )
  expect((await run({ plan })).statuses).toEqual({ read: 'done', write: 'done' })
  expect([...new Set(modelsOf(server.calls))]).toEqual(['read quick', 'read scripted', 'write scripted'])
})

test("an outage of the fast model leaves its agent's other tasks running, and an answer replaces only that model", async () => {
  const { run, call, settled } = await testEngine(
    ({ body }) => (body.model === 'quick' ? { status: 401, text: 'Bad key' } : 'Text'),
    FAST,
  )
  const held = await run({ plan: planOf({ a: { model: 'fast' }, b: [] }), concurrency: 1 })
  expect(held.statuses).toEqual({ a: 'ready', b: 'done' })
  expect(held.signals[0]!.question).toMatch(/^Generalist cannot use quick/)
  await call('signals.answer', {
    signalId: held.signals[0]!.id,
    action: 'approve',
    model: { ...held.model!, model: 'other' },
  })
  expect(await settled(held.id)).toMatchObject({
    status: 'done',
    model: { model: 'scripted' },
    fastModel: { model: 'other' },
  })
})

test('a role, a saved agent and the reviewer have models of their own', async () => {
  const { run, call, server } = await testEngine(works)
  const named = async (model: string) => ({ ...(await call('settings.get', {})).model!, model })
  await call('settings.update', {
    reviewModel: await named('strict'),
    roleModels: [{ role: 'Reader', model: await named('keen') }],
  })
  await call('savedAgents.save', { name: 'Wren', role: 'writer', model: await named('fluent') })
  await run({
    plan: planOf({ read: { role: 'reader' }, write: { role: 'writer', dependsOn: ['read'] } }),
    review: true,
  })
  expect(modelsOf(server.calls)).toEqual(['read keen', 'write fluent', 'review strict'])
})

test('a local-only project passes over hosted models', async () => {
  const { run, call, server } = await testEngine(works, {
    routes: { '/props': { default_generation_settings: { n_ctx: 32_000 } } },
  })
  const hosted = await testEngine(works)
  const model = { connectionId: `env:${hosted.server.url}`, model: 'hosted' }
  await call('savedAgents.save', { name: 'Wren', role: 'generalist', model })
  const { status } = await run({ plan, localOnly: true, review: true, fastModel: model, reviewModel: model })
  expect([status, hosted.server.calls.length]).toEqual(['done', 0])
  expect(modelsOf(server.calls)).toEqual(['read scripted', 'write scripted', 'review scripted'])
})

test("a project on another connection takes none of the usual connection's models", async () => {
  const { run, call } = await testEngine(works, FAST)
  const model = { connectionId: `env:${(await testEngine(works)).server.url}`, model: 'mine' }
  await call('settings.update', { reviewModel: (await call('settings.get', {})).fastModel })
  expect(await run({ plan, model, start: false })).toMatchObject({ fastModel: null, reviewModel: null })
})

test('only a task that writes for a reader is given a voice and the rules for files', async () => {
  const { run, server } = await testEngine(works)
  await run({ plan })
  expect(server.calls.map(({ system }) => [/your voice/.test(system), /saved as a file/.test(system)])).toEqual([
    [false, false],
    [true, true],
  ])
})
