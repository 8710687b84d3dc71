import { afterEach, expect, test, vi } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { byAgent, delegate, steps } from '../../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../../tests/support/team.ts'

const MINUTE = 60_000
const skip = (ms: number) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true })
afterEach(() => void vi.useRealTimers())

test('a handoff that runs over is stopped, and the sender is told', async () => {
  const { say } = await testTeam(byAgent({ Ann: steps(delegate('Bob', { minutes: 0.001 })), Bob: heldReply().script }))
  const { reply, handoffs } = await say('Ann')
  expect(handoffs).toMatchObject([{ status: 'error' }])
  expect(reply).toContain('It did not finish within 0.001 minutes.')
})

test('time in the queue counts, also across a restart', async () => {
  const script = byAgent({ Ann: steps(delegate('Bob')), Bob: steps(useTool('ask_user', { question: 'Which?' })) })
  const { say, signals, engine, home, projectId } = await testTeam(script)
  await say('Ann')
  const signalId = (await signals())[0]!.id
  await engine.close()
  // Answered where no jobs run, so Bob's stays in the queue.
  const other = await testEngine(script, { home, runs: 'none' })
  await other.call('signals.answer', { signalId, action: 'done', note: 'That one.' })
  await other.engine.close()
  for (const [minutes, status] of [
    [9, 'running'],
    [2, 'error'],
  ] as const) {
    skip(minutes * MINUTE)
    const later = await testEngine(script, { home, runs: 'none' })
    expect((await later.call('handoffs.list', { projectId })).handoffs).toMatchObject([{ status }])
    await later.engine.close()
  }
})

test("it stands still, its ancestors' too, while a Signal waits for the user", async () => {
  const script = byAgent({
    Ann: steps(delegate('Bob')),
    Bob: steps(delegate('Cy', { minutes: 60 })),
    Cy: steps(useTool('ask_user', { question: 'Which?' })),
  })
  const { say, engine, home, projectId } = await testTeam(script)
  expect((await say('Ann')).handoffs.map(({ deadline }) => deadline)).toEqual([null, null])
  await engine.close()

  skip(24 * 60 * MINUTE)
  const { call } = await testEngine(script, { home, runs: 'none' })
  const [signal] = await call('signals.list', { projectId })
  await call('signals.answer', { signalId: signal!.id, action: 'done', note: 'That one.' })
  const { handoffs } = await call('handoffs.list', { projectId })
  expect(handoffs.map(({ deadline }) => Math.ceil((deadline! - Date.now()) / (10 * MINUTE)))).toEqual([1, 6])
})

test('eight hours of sleep fail nothing', async () => {
  const bob = heldReply()
  const { send, handoffs, outcome } = await testTeam(byAgent({ Ann: steps(delegate('Bob')), Bob: bob.script }))
  const messageId = await send('Ann')
  await bob.asked
  skip(8 * 60 * MINUTE)
  await expect.poll(async () => (await handoffs())[0]!.deadline! > Date.now()).toBe(true)
  bob.give('Rested.')
  expect((await outcome(messageId)).status).toBe('completed')
})
