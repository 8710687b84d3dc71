import { expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { modelEnv, type Script } from '../../../tests/support/model-server.ts'
import { byAgent, delegate, speaker } from '../../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../../tests/support/team.ts'

/** Ann has asked Bob, whose reply is held back, and a second message waits for her. */
async function midHandoff(wait: boolean) {
  const bob = heldReply()
  const Ann: Script = (call) => (call.turn === 0 ? delegate('Bob', { wait }) : `Heard: ${call.last}`)
  const team = await testTeam(byAgent({ Ann, Bob: bob.script }))
  const messageId = await team.send('Ann')
  await bob.asked

  /** Opens the app again, and checks that it calls no model. */
  async function reopen() {
    const { server, home, projectId } = team
    const before = server.calls.length
    const { engine, call } = await testEngine(() => '', { home, env: modelEnv(server.url) })
    await engine.idle(projectId)
    expect(server.calls).toHaveLength(before)
    const outcome = (id = messageId) => engine.idle(projectId).then(() => call('chats.outcome', { messageId: id }))
    return { call, outcome }
  }
  return { ...team, bob, reopen }
}

test.each([true, false])('after a quit, a sender goes on only when asked (wait: %s)', async (wait) => {
  const { engine, reopen, idOf } = await midHandoff(wait)
  await engine.close()
  const { call, outcome } = await reopen()
  expect(await outcome()).toMatchObject({ status: 'error', handoffs: [{ status: 'error' }] })
  expect((await call('work.list', {})).interrupted).toHaveLength(1)
  await call('chats.retry', { chatId: idOf('Ann') })
  expect((await outcome()).reply).toContain('Muster was closed.')
  expect((await call('work.list', {})).interrupted).toEqual([])
})

test('a result that comes in during a pause waits for Continue, and so do queued messages', async () => {
  const { engine, bob, reopen, send, projectId, server } = await midHandoff(true)
  const [queued, other] = [await send('Ann', 'Two'), await send('Cy')]
  const closed = engine.close({ graceMs: 60_000 })
  bob.give('Just in time.')
  await closed
  const { call, outcome } = await reopen()
  await call('projects.continue', { projectId })
  expect(await outcome()).toMatchObject({ status: 'completed', reply: expect.stringContaining('Just in time.') })
  expect([(await outcome(queued)).reply, (await outcome(other)).reply]).toEqual(['Heard: Two', 'Cy is done.'])
  expect(server.calls.map(speaker).filter((name) => name === 'Bob')).toHaveLength(1)
})

test('a new message after a quit releases the queue, and leaves the cut-off turn alone', async () => {
  const { engine, reopen, send, idOf } = await midHandoff(true)
  const queued = await send('Ann', 'Two')
  await engine.close()
  const { call, outcome } = await reopen()
  const { messageId } = await call('chats.send', { chatId: idOf('Ann'), text: 'Three' })
  expect([(await outcome(queued)).reply, (await outcome(messageId)).reply]).toEqual(['Heard: Two', 'Heard: Three'])
  expect((await outcome()).status).toBe('error')
})
