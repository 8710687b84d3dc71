import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { type Script, useTool } from '../../tests/support/model-server.ts'
import { byAgent, delegate, speaker, steps, teamOf } from '../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../tests/support/team.ts'

const REFUSED = { status: 400, text: 'Broken' }
const write = steps(useTool('files_write', { path: 'a.txt', content: 'a' }))
const woken = ({ last }: { last: string }) => last.startsWith('# Results of your handoffs')
const passOn =
  (...names: string[]): Script =>
  (call) =>
    woken(call) ? `${speaker(call)} heard: ${call.last}` : steps(...names.map((name) => delegate(name)))(call)
function failsOnce(then: Script): Script {
  let calls = 0
  return (call) => (calls++ === 0 ? REFUSED : then(call))
}

test.each([
  ['read only', { mode: 'ask' }, { mode: 'agent' }, 0],
  ['to approve every change', { policy: 'changes' }, { policy: 'never' }, 1],
  ['read only after the failure', { policy: 'never' }, { mode: 'ask' }, 0],
] as const)('a retry two levels down writes nothing unasked in a chat set %s', async (_, before, after, approvals) => {
  const { call, idOf, say, idle, folder, signals, handoffs } = await testTeam(
    byAgent({ Ann: passOn('Bob'), Bob: passOn('Cy'), Cy: failsOnce(write) }),
  )
  await call('chats.update', { chatId: idOf('Ann'), ...before })
  const failed = (await say('Ann')).handoffs[1]!
  await call('chats.update', { chatId: idOf('Ann'), ...after })
  const { id } = await call('handoffs.retry', { handoffId: failed.id })
  await idle()
  expect((await handoffs()).find((handoff) => handoff.id === id)!.status).toBe(approvals ? 'running' : 'completed')
  expect([existsSync(join(folder, 'a.txt')), (await signals()).length]).toEqual([false, approvals])
})

test("a retry's result climbs to the chat where the user asked, with Try again if that reply fails", async () => {
  const summary = failsOnce(({ last }) => `Ann heard: ${last}`)
  const Ann: Script = (call) => (woken(call) ? summary(call) : passOn('Bob')(call))
  const { call, idOf, send, outcome, server } = await testTeam(
    byAgent({ Ann, Bob: passOn('Cy'), Cy: failsOnce(() => 'Found it.') }),
  )
  const messageId = await send('Ann')
  const first = await outcome(messageId)
  expect(first.status).toBe('partial')
  await call('handoffs.retry', { handoffId: first.handoffs[1]!.id })
  expect((await outcome(messageId)).status).toBe('error')
  expect((await call('chats.read', { chatId: idOf('Ann') })).retryable).toBe(true)

  const before = server.calls.length
  await call('chats.retry', { chatId: idOf('Ann') })
  expect(await outcome(messageId)).toMatchObject({
    status: 'completed',
    reply: expect.stringMatching(/^Ann heard:[^]*Bob heard:[^]*Found it/),
  })
  expect(server.calls.slice(before).map(speaker)).toEqual(['Ann'])
})

test('two retries below one sender come back as one answer', async () => {
  const cy = heldReply()
  const { call, send, outcome } = await testTeam(
    byAgent({ Ann: passOn('Bob'), Bob: passOn('Cy', 'Di'), Cy: failsOnce(cy.script), Di: failsOnce(() => 'Two.') }),
    { team: teamOf('Ann', 'Bob', 'Cy', 'Di') },
  )
  const messageId = await send('Ann')
  for (const { id } of (await outcome(messageId)).handoffs.slice(1)) await call('handoffs.retry', { handoffId: id })
  cy.give('One.')
  const { status, reply, handoffs } = await outcome(messageId)
  expect([status, handoffs.length]).toEqual(['completed', 6])
  expect(reply).toMatch(/One\.[^]*Two\./)
})

test('a queued message and Try again gain no rights that the chat was given later', async () => {
  const first = heldReply()
  const { call, idOf, send, idle, server } = await testTeam((c) =>
    server.calls.length === 1 ? first.script(c) : REFUSED,
  )
  const chatId = idOf('Ann')
  await call('chats.update', { chatId, mode: 'ask' })
  await send('Ann', 'One')
  await first.asked
  await send('Ann', 'Two')
  await call('chats.update', { chatId, mode: 'agent' })
  first.give('Done.')
  await idle()
  await call('chats.retry', { chatId }).then(idle)
  await send('Ann', 'Three').then(idle)
  expect(server.calls.map(({ tools }) => tools.includes('files_write'))).toEqual([false, false, false, true])
})
