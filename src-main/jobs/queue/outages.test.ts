import { expect, onTestFinished, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { type Scripted, startModelServer } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { byAgent, delegate, steps, teamOf } from '../../../tests/support/team-scripts.ts'
import { testTeam } from '../../../tests/support/team.ts'
import { PATIENCE, retryDelay } from '../../models/retry.ts'

const BUSY = { status: 503, text: 'Overloaded' }
/** Every wait is a five-hundredth of the real one. */
const patience = { backoffMs: 1, outageMs: PATIENCE.outageMs / 500, heldRetryMs: 3_600_000 }
const plan = planOf({ a: [], b: ['a'] })

test('an outage is waited out for ten minutes, with at most half a minute between tries', async () => {
  const { run, server } = await testEngine(() => (server.calls.length <= 8 ? BUSY : 'Text'), { patience })
  expect(await run({ plan })).toMatchObject({ status: 'done', tasks: { a: { attempts: 1 } } })
  const failure = { kind: 'server', detail: '', afterMs: undefined } as const
  expect(retryDelay(failure, { count: 25, waitsOn: true }, PATIENCE)).toBeLessThanOrEqual(30_000)
})

test('an address that has never answered fails fast', async () => {
  const { run, server } = await testEngine(() => '', { patience: { ...patience, outageMs: Infinity } })
  await server.close()
  expect(await run({ plan })).toMatchObject({
    hold: 'connection',
    signals: [{ detail: { retryFrom: expect.any(Number) } }],
  })
})

test('after that the open app goes on by itself, under one Signal, when the server is back', async () => {
  let reply: string | Scripted = BUSY
  const { run, call, server, settled } = await testEngine(() => reply, {
    patience: { ...patience, outageMs: 0, heldRetryMs: 1 },
  })
  const { projectId, signals } = await run({ plan })
  const [tries, { length: lines }] = [server.calls.length, (await settled(projectId)).trace]
  await expect.poll(() => server.calls.length).toBeGreaterThan(tries + 1)
  const later = await settled(projectId)
  expect(later).toMatchObject({ signals: [{ id: signals[0]!.id }] })
  expect(later.trace).toHaveLength(lines)
  reply = 'Text'
  await expect.poll(async () => (await call('projects.get', { projectId })).status).toBe('done')
  expect(await settled(projectId)).toMatchObject({ signals: [], tasks: { a: { attempts: 1 } } })
})

test("a dead connection holds only its agent's jobs, and its Signal takes another model", async () => {
  const dead = await startModelServer(() => ({ status: 402, text: 'No credit' }))
  onTestFinished(() => dead.close())
  const { run, call, settled } = await testEngine(() => 'Text', { patience })
  const byAnn = { role: "Ann's role" }
  const { projectId, model } = await run({
    plan: planOf({
      a1: byAnn,
      a2: byAnn,
      a3: byAnn,
      b1: { role: "Bob's role" },
      b2: { role: "Bob's role", dependsOn: ['b1'] },
    }),
    team: teamOf('Ann', 'Bob'),
    concurrency: 1,
    start: false,
  })
  const ann = await call('agents.find', { projectId, reference: 'Ann' })
  await call('chats.update', { chatId: ann.id, model: { connectionId: `env:${dead.url}`, model: 'gpt-4o' } })
  await call('projects.start', { projectId })
  const held = await settled(projectId)
  expect(held).toMatchObject({ hold: 'connection', statuses: { a1: 'ready', a3: 'ready', b1: 'done', b2: 'done' } })
  expect(held.signals).toMatchObject([{ agentId: ann.id, question: expect.stringMatching(/^Ann cannot use gpt-4o\./) }])
  expect(dead.calls).toHaveLength(1)

  await call('signals.answer', {
    signalId: held.signals[0]!.id,
    action: 'approve',
    model: { ...model!, model: 'other' },
  })
  expect(await settled(projectId)).toMatchObject({ status: 'done', tasksDone: 5, model })
  expect((await call('chats.list', { projectId })).find(({ id }) => id === ann.id)!.model!.model).toBe('other')
})

test("the Signal names all who wait, and a change of the project's model or an agent's lets them go on", async () => {
  const { call, projectId, send, idle, idOf, signals, outcome } = await testTeam(({ body }) =>
    body.model === 'scripted' ? { status: 401, text: 'Bad key' } : 'Hello',
  )
  const [toAnn, toBob] = [await send('Ann'), await send('Bob')]
  await idle()
  const [signal] = await signals()
  expect(signal!.question).toMatch(/^Ann and Bob cannot use scripted\./)
  const model = { ...signal!.detail.model!, model: 'other' }
  await call('chats.update', { chatId: idOf('Ann'), model })
  expect(await outcome(toAnn)).toMatchObject({ reply: 'Hello' })
  const [rest] = await signals()
  expect(rest!.question).toMatch(/^Bob cannot use scripted\./)
  await call('signals.answer', { signalId: rest!.id, action: 'approve', model })
  expect(await outcome(toBob)).toMatchObject({ reply: 'Hello' })
  expect((await call('projects.get', { projectId })).model).toEqual(model)
})

test("the wait for a server is not taken from a handoff's time", async () => {
  const deadlines: number[] = []
  const { say, handoffs } = await testTeam(
    byAgent({
      Ann: steps(delegate('Bob')),
      Bob: async () =>
        deadlines.push((await handoffs())[0]!.deadline!) > 1
          ? 'Done'
          : { ...BUSY, headers: { 'retry-after-ms': '60' } },
    }),
  )
  await say('Ann')
  // A timer can fire a little early.
  expect(deadlines[1]! - deadlines[0]!).toBeGreaterThan(55)
})

test('tasks that wait out an outage leave their slots to those on another model', async () => {
  let isBack = false
  const { run, call, settled } = await testEngine(
    ({ body, task }) => ((isBack ||= task === 'b') || body.model === 'scripted' ? 'Text' : BUSY),
    { patience: { ...patience, outageMs: Infinity } },
  )
  const [byAnn, byBob] = [{ role: "Ann's role" }, { role: "Bob's role" }]
  const draft = { plan: planOf({ a1: byAnn, a2: byAnn, b: byBob }), team: teamOf('Ann', 'Bob'), concurrency: 1 }
  const { projectId, model } = await run({ ...draft, start: false })
  const ann = await call('agents.find', { projectId, reference: 'Ann' })
  await call('chats.update', { chatId: ann.id, model: { ...model!, model: 'away' } })
  await call('projects.start', { projectId })
  const project = await settled(projectId)
  expect(project).toMatchObject({ status: 'done', tasksDone: 3 })
  expect(project.trace.some(({ text }) => text.includes('Trying again'))).toBe(true)
})
