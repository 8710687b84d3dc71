import { afterEach, expect, test, vi } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { modelEnv, useTool } from '../../../tests/support/model-server.ts'
import { byAgent, delegate, speaker, steps, teamOf } from '../../../tests/support/team-scripts.ts'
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

test('time in the queue does not count: each of four equal handoffs gets all its minutes', async () => {
  const names = ['A', 'B', 'C', 'D']
  const left: number[] = []
  const { say, handoffs, idOf } = await testTeam(
    async (call) => {
      if (speaker(call) === 'Ann') {
        return call.turn === 0 ? { calls: names.flatMap((name) => delegate(name, { wait: false }).calls!) } : 'Fine.'
      }
      const ticking = (await handoffs()).filter(({ finishedAt, deadline }) => !finishedAt && deadline)
      expect(ticking).toMatchObject([{ recipientId: idOf(speaker(call)) }])
      left.push(Math.round((ticking[0]!.deadline! - Date.now()) / MINUTE))
      skip(4 * MINUTE)
      return 'Done.'
    },
    { team: teamOf('Ann', ...names) },
  )
  expect([(await say('Ann')).status, left]).toEqual(['completed', [10, 10, 10, 10]])
})

test("it stands still, its ancestors' too, while a Signal waits for the user and while Muster is closed", async () => {
  const cy = heldReply()
  const script = byAgent({
    Ann: steps(delegate('Bob')),
    Bob: steps(delegate('Cy', { minutes: 60 })),
    Cy: (call) => (call.turn === 0 ? useTool('ask_user', { question: 'Which?' }) : cy.script(call)),
  })
  const { say, engine, home, projectId, server } = await testTeam(script)
  expect((await say('Ann')).handoffs.map(({ deadline }) => deadline)).toEqual([null, null])
  await engine.close()

  skip(24 * 60 * MINUTE)
  const { call } = await testEngine(script, { home, env: modelEnv(server.url) })
  const [signal] = await call('signals.list', { projectId })
  await call('signals.answer', { signalId: signal!.id, action: 'done', note: 'That one.' })
  await cy.asked
  const { handoffs } = await call('handoffs.list', { projectId })
  expect(handoffs.map(({ deadline }) => Math.ceil((deadline! - Date.now()) / (10 * MINUTE)))).toEqual([1, 6])
})

test('it stands still while the recipient waits out a rate limit, and runs again with its next request', async () => {
  const bob = heldReply()
  let requests = 0
  const limited = { status: 429, text: 'Slow down', headers: { 'retry-after': '1' } }
  const { send, handoffs, outcome } = await testTeam(
    byAgent({ Ann: steps(delegate('Bob')), Bob: (call) => (requests++ === 0 ? limited : bob.script(call)) }),
  )
  const messageId = await send('Ann')
  await expect
    .poll(async () => requests > 0 && (await handoffs())[0])
    .toMatchObject({ status: 'running', deadline: null })
  await bob.asked
  expect(Math.round(((await handoffs())[0]!.deadline! - Date.now()) / MINUTE)).toBe(10)
  bob.give('Done.')
  expect((await outcome(messageId)).status).toBe('completed')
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
