import { describe, expect, test } from 'vitest'
import { testEngine } from '../../../tests/support/engine.ts'
import { type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import {
  byAgent,
  delegate,
  handoff,
  speaker,
  starterScript,
  steps,
  teamOf,
  turnResults,
} from '../../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../../tests/support/team.ts'
import { STARTER_TEAM } from '../starter-team.ts'

const refused = () => ({ status: 400, text: 'Broken' })
const woken = ({ last }: { last: string }) => last.startsWith('# Results of your handoffs')
const idIn = (text: string) => /Handoff (\w+)/.exec(text)?.[1]

/** Delegates without waiting, and passes on what it is woken with. */
const forwardTo =
  (...names: string[]): Script =>
  (call) =>
    woken(call) ? `Heard: ${call.last}` : steps(...names.map((name) => delegate(name, { wait: false })))(call)

test('one message goes through the starter team and back, and each chat shows its side once', async () => {
  const { say, lines } = await testTeam(starterScript, { team: STARTER_TEAM, concurrency: 1 })
  const { reply, handoffs } = await say('Coordinator', 'Greet me.')
  expect(reply).toBe('All done. The file says: Hello')
  expect(handoffs.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed'])
  expect(await lines('Coordinator')).toEqual([
    'user: Greet me.',
    'assignment: A task for Planner',
    'result: Plan: write greeting.txt.',
    'assignment: A task for Software Engineer',
    'result: Wrote the file.',
    'assignment: A task for Tester',
    'result: The file says: Hello',
    'reply: All done. The file says: Hello',
  ])
  expect(await lines('Software Engineer')).toEqual([
    'assignment: A task for Software Engineer',
    expect.stringMatching(/^tool: .*greeting\.txt/),
    'result: Wrote the file.',
  ])
})

test("a handoff has the sender's mode and policy, and the recipient's model", async () => {
  const write = useTool('files_write', { path: 'a.txt', content: 'a' })
  const { call, idOf, say, server, signals } = await testTeam(
    byAgent({ Ann: steps(delegate('bob')), Bob: steps(write) }),
  )
  const model = { ...(await call('settings.get', {})).model!, model: 'small' }
  await call('chats.update', { chatId: idOf('Bob'), model, policy: 'never' })
  await call('chats.update', { chatId: idOf('Ann'), mode: 'ask' })
  expect((await say('Ann')).reply).toContain('There is no tool "files_write"')
  expect(server.calls.map(({ body }) => body.model)).toEqual(['scripted', 'small', 'small', 'scripted'])
  await call('chats.update', { chatId: idOf('Ann'), mode: 'agent', policy: 'changes' })
  await say('Ann')
  expect(await signals()).toMatchObject([{ kind: 'approval', agentId: idOf('Bob') }])
})

describe('without waiting', () => {
  test('the children start when the sender ends, and their results share one wake', async () => {
    const { say, server, lines } = await testTeam(byAgent({ Ann: forwardTo('Bob', 'Cy') }))
    expect((await say('Ann')).reply).toMatch(/Bob is done[^]*Cy is done/)
    expect(server.calls.map(speaker)).toEqual(['Ann', 'Ann', 'Ann', 'Bob', 'Cy', 'Ann'])
    expect((await lines('Ann')).filter((line) => line.startsWith('result'))).toHaveLength(2)
  })

  test('a recipient gives its result only once it has heard back itself', async () => {
    const { say } = await testTeam(byAgent({ Ann: steps(delegate('Bob')), Bob: forwardTo('Cy') }))
    const { reply, handoffs } = await say('Ann')
    expect(reply).toContain('Cy is done.')
    expect(handoffs[1]!.parentId).toBe(handoffs[0]!.id)
  })

  test('a woken sender keeps the mode of its message', async () => {
    const bob = heldReply()
    const { send, call, idOf, idle, server } = await testTeam(byAgent({ Ann: forwardTo('Bob'), Bob: bob.script }))
    await call('chats.update', { chatId: idOf('Ann'), mode: 'ask' })
    await send('Ann')
    await bob.asked
    await call('chats.update', { chatId: idOf('Ann'), mode: 'agent' })
    bob.give('Done.')
    await idle()
    expect(server.calls.find(woken)!.tools).not.toContain('files_write')
  })

  test('the sender is never woken after Stop', async () => {
    const bob = heldReply()
    const { send, call, idOf, outcome, server } = await testTeam(byAgent({ Ann: forwardTo('Bob'), Bob: bob.script }))
    const messageId = await send('Ann')
    await bob.asked
    await call('chats.stop', { chatId: idOf('Ann') })
    expect(await outcome(messageId)).toMatchObject({ status: 'partial', handoffs: [{ status: 'cancelled' }] })
    expect(server.calls.map(speaker)).toEqual(['Ann', 'Ann', 'Bob'])
  })
})

test("a child takes its parent's slot ahead of other messages", async () => {
  const ann = heldReply()
  const script = byAgent({ Ann: (call) => (call.turn === 0 ? ann.script(call) : 'Done.') })
  const { send, idle, server } = await testTeam(script, { concurrency: 1 })
  await send('Ann')
  await send('Cy')
  ann.give(delegate('Bob'))
  await idle()
  expect(server.calls.map(speaker)).toEqual(['Ann', 'Bob', 'Ann', 'Cy'])
})

/** A plan that has yet to start, with an agent for each of its tasks. The lead is in the middle of a reply. */
async function leadAtWork() {
  const [held, next] = [heldReply(), heldReply()]
  const first = [held.script]
  const world = await testEngine((call) => (first.shift() ?? next.script)(call))
  const plan = planOf({ a: { role: 'lead' }, b: { role: 'writer' } })
  const { id: projectId } = await world.call('projects.create', { plan, review: false })
  const { id: chatId } = await world.call('agents.find', { projectId, reference: 'lead' })
  await world.call('chats.send', { chatId, text: 'Go.' })
  await held.asked
  return { ...world, projectId, reply: held.give, next }
}

test("a child takes its parent's turn to write ahead of a run that was started meanwhile", async () => {
  const { call, engine, server, projectId, reply, next } = await leadAtWork()
  next.give('Done.')
  await call('projects.start', { projectId })
  reply(delegate('writer'))
  await engine.idle(projectId)
  expect(server.calls.map(({ kind }) => kind)).toEqual(['chat', 'chat', 'task', 'task', 'chat'])
})

test('an agent that was handed work stays when its last task goes', async () => {
  const { call, projectId, reply, next } = await leadAtWork()
  reply(delegate('writer', { wait: false }))
  await next.asked
  await call('tasks.remove', { projectId, key: 'b' })
  expect(await call('agents.list', { projectId })).toHaveLength(2)
})

describe('a refusal reaches the sender as a tool error', () => {
  test.each([
    [delegate('Zed'), 'There is no active agent "Zed" in this project. The team is: Ann, Bob, Cy, cy.'],
    [delegate('CY'), '"CY" fits several agents'],
    [delegate("ann's role"), 'You cannot delegate to yourself.'],
    [delegate('Bob', { minutes: 61 }), 'minutes: the limit is 60'],
    [handoff({ action: 'delegate', to: 'Bob', task: null }), 'The action delegate needs "task".'],
    [handoff({ action: 'cancel', handoffId: 'nope' }), 'There is no handoff "nope".'],
  ])('%#: %s', async (attempt, message) => {
    const { say } = await testTeam(steps(attempt), { team: teamOf('Ann', 'Bob', 'Cy', 'cy') })
    expect(await say('Ann')).toMatchObject({ reply: expect.stringContaining(message), handoffs: [] })
  })

  test('an ancestor, and a colleague who is busy', async () => {
    const Bob = steps(delegate('Ann'), delegate('Cy'))
    const { say } = await testTeam(
      byAgent({ Ann: steps(delegate('Bob')), Bob, Cy: steps(useTool('ask_user', { question: '?' })) }),
    )
    await say('Cy')
    expect((await say('Ann')).reply).toMatch(/cannot be handed back[^]*Cy is busy\. Try again/)
  })
})

describe('limits', () => {
  const names = (amount: number) => Array.from({ length: amount }, (_, index) => `A${index}`)

  test('depth 4', async () => {
    const onward: Script = (call) => steps(delegate(`A${Number(speaker(call).slice(1)) + 1}`))(call)
    const { reply, handoffs } = await (await testTeam(onward, { team: teamOf(...names(6)), concurrency: 1 })).say('A0')
    expect(handoffs).toHaveLength(4)
    expect(reply).toContain('nested 4 deep')
  })

  test('two agents that keep passing work back and forth are stopped at 8', async () => {
    const passTo = (name: string) => steps(delegate(name, { wait: false }))
    const { reply, handoffs } = await (await testTeam(byAgent({ Ann: passTo('Bob'), Bob: passTo('Ann') }))).say('Ann')
    expect(handoffs).toHaveLength(8)
    expect(reply).toContain('can make 8 handoffs')
  })

  test('32 per root', async () => {
    const eight = (to: string) => steps(...names(8).map((task) => delegate(to, { task })))
    const { reply, handoffs } = await (await testTeam(byAgent({ Ann: eight('Bob'), Bob: eight('Cy') }))).say('Ann')
    expect(handoffs).toHaveLength(32)
    expect(reply).toContain('can lead to 32 handoffs')
  })

  test('3 linked retries, whichever attempt is named', async () => {
    const Ann: Script = (call) => {
      const [first] = turnResults(call)
      if (!first) return delegate('Bob')
      return call.last.includes('limit') ? call.last : handoff({ action: 'retry', handoffId: idIn(first), wait: true })
    }
    const { reply, handoffs, status } = await (await testTeam(byAgent({ Ann, Bob: refused }))).say('Ann')
    expect(handoffs.map(({ retryOf }) => retryOf)).toEqual([null, ...handoffs.slice(0, 3).map(({ id }) => id)])
    expect([status, reply]).toEqual(['partial', 'This has been retried 3 times, which is the limit.'])
  })
})

test('list and status answer at once, also about the own task, and a long result is read in parts', async () => {
  const Bob = steps(handoff({ action: 'status' }), handoff({ action: 'list' }))
  const Ann: Script = (call) => {
    const offset = /and offset (\d+)/.exec(call.last)?.[1]
    if (offset) return handoff({ action: 'status', handoffId: idIn(call.last), offset: Number(offset) })
    return steps(delegate('Bob'), delegate('Cy'))(call)
  }
  const { reply } = await (await testTeam(byAgent({ Ann, Bob, Cy: () => `${'x'.repeat(25_000)}END` }))).say('Ann')
  expect(reply).toMatch(/from Ann to Bob: running\.[^]*Ann .*: busy\n.*Bob .*: you\n.*Cy .*: free/)
  expect(reply).toMatch(/Cut at 20000 of 25003[^]*xEND$/)
})

test("an agent can cancel its own handoff, and nobody else's", async () => {
  const cancelLast: Script = (call) => handoff({ action: 'cancel', handoffId: idIn(call.last) })
  const Ann: Script = (call) =>
    [delegate('Cy', { wait: false }), cancelLast(call), delegate('Bob')][call.turn] ?? call.last
  const Bob: Script = (call) => (call.turn === 0 ? cancelLast(call) : call.last)
  const { say, server } = await testTeam(byAgent({ Ann, Bob }))
  const { reply, handoffs } = await say('Ann')
  expect(handoffs.map(({ status }) => status)).toEqual(['cancelled', 'completed'])
  expect(reply).toContain('You can cancel only your own handoffs')
  expect(server.calls.map(speaker)).not.toContain('Cy')
})

test('an assignment goes on when its recipient cancels a part of it from another conversation', async () => {
  const Bob: Script = (call) => {
    if (call.last === 'Cancel that.') return handoff({ action: 'cancel', handoffId: idIn(call.results[0]!) })
    return call.turn === 0 ? delegate('Cy', { wait: false }) : 'Over to you.'
  }
  const Cy = steps(useTool('ask_user', { question: 'Which?' }))
  const { say, handoffs } = await testTeam(byAgent({ Ann: steps(delegate('Bob')), Bob, Cy }))
  await say('Ann')
  await say('Bob', 'Cancel that.')
  expect((await handoffs()).map(({ status }) => status)).toEqual(['completed', 'cancelled'])
})

describe('a chain that waits for the user', () => {
  const chain = byAgent({
    Ann: steps(delegate('Bob')),
    Bob: steps(delegate('Cy')),
    Cy: steps(useTool('ask_user', { question: 'Which?' })),
  })

  test('Stop cancels it down the tree and withdraws the question', async () => {
    const { say, call, idOf, handoffs, signals, idle, server } = await testTeam(chain)
    await say('Ann')
    await call('chats.stop', { chatId: idOf('Ann') }).then(idle)
    expect((await handoffs()).map(({ status }) => status)).toEqual(['cancelled', 'cancelled'])
    expect(await signals()).toEqual([])
    expect(server.calls).toHaveLength(3)
  })

  test('archiving its middle cancels from there, and the sender hears why', async () => {
    const { send, idle, call, idOf, outcome, lines } = await testTeam(chain)
    const messageId = await send('Ann')
    await idle()
    await call('agents.archive', { agentId: idOf('Bob') })
    expect((await outcome(messageId)).reply).toContain('cancelled.\n\nBob was archived.')
    expect((await lines('Bob')).at(-1)).toBe('result: Bob was archived.')
    await expect(send('Bob')).rejects.toMatchObject({ code: 'conflict' })
  })
})

test("the user's retry keeps the failed record and starts a new run of the sender", async () => {
  const attempts = [refused, () => 'Second time lucky.']
  const Ann: Script = (call) => (woken(call) ? 'Now I have it.' : steps(delegate('Bob'))(call))
  const { say, call, idle, handoffs, lines } = await testTeam(byAgent({ Ann, Bob: () => attempts.shift()!() }))
  const { id } = (await say('Ann')).handoffs[0]!
  await call('handoffs.retry', { handoffId: id }).then(idle)
  expect(await handoffs()).toMatchObject([
    { status: 'error', retryable: false },
    { status: 'completed', retryOf: id },
  ])
  expect((await lines('Ann')).slice(-3)).toEqual([
    'assignment: A task for Bob',
    'result: Second time lucky.',
    'reply: Now I have it.',
  ])
  await expect(call('handoffs.retry', { handoffId: id })).rejects.toMatchObject({ code: 'conflict' })
})
