import { expect, test } from 'vitest'
import { byAgent, delegate, handoff, steps, teamOf } from '../../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../../tests/support/team.ts'

const allowed = { allowAgentManagement: true }
const create = (name: string, more: object = {}) =>
  handoff({ action: 'create_agent', agent: { name, role: 'helper', ...more } })
const archive = (agentId: string) => handoff({ action: 'archive_agent', agentId })

test('it is off by default, which leaves delegation alone', async () => {
  const { say } = await testTeam(byAgent({ Ann: steps(create('Di'), delegate('Bob')) }))
  expect((await say('Ann')).reply).toMatch(/only the user can turn it on[^]*Bob is done/)
})

test("an agent adds, changes and archives colleagues, and a new one inherits the job's model and policy", async () => {
  const Ann = steps(
    create('Di', { supervisorId: 'Bob', skills: ['shell'] }),
    handoff({ action: 'update_agent', agentId: 'Di', agent: { systemPrompt: 'Count things.' } }),
    archive('Cy'),
    delegate('Di'),
  )
  const { call, idOf, say, projectId } = await testTeam(byAgent({ Ann }), allowed)
  const model = { ...(await call('settings.get', {})).model!, model: 'strong', temperature: 0.2 }
  await call('chats.update', { chatId: idOf('Ann'), model, policy: 'never' })
  expect((await say('Ann')).reply).toContain('Di is done.')
  expect((await call('agents.list', { projectId })).slice(2)).toMatchObject([
    { name: 'Cy', archived: true },
    { name: 'Di', role: 'helper', systemPrompt: 'Count things.', supervisorId: idOf('Bob'), skills: [] },
  ])
  expect((await call('chats.list', { projectId }))[3]).toMatchObject({ model, policy: 'never' })
})

test('turning it off in the middle of a run refuses the very next change', async () => {
  const second = heldReply()
  const { send, call, projectId, outcome } = await testTeam(
    (c) => (c.turn === 1 ? second.script(c) : steps(create('Di'))(c)),
    allowed,
  )
  const messageId = await send('Ann')
  await second.asked
  await call('projects.update', { projectId, allowAgentManagement: false })
  second.give(create('Ed'))
  expect((await outcome(messageId)).reply).toMatch(/Added Di[^]*may not manage this team/)
  expect((await call('agents.list', { projectId })).map(({ name }) => name)).toEqual(['Ann', 'Bob', 'Cy', 'Di'])
})

test('it is checked again after an approval', async () => {
  const { send, idle, call, idOf, projectId, signals, outcome } = await testTeam(steps(create('Di')), allowed)
  await call('chats.update', { chatId: idOf('Ann'), policy: 'changes' })
  const messageId = await send('Ann')
  await idle()
  await call('projects.update', { projectId, allowAgentManagement: false })
  await call('signals.answer', { signalId: (await signals())[0]!.id, action: 'approve' })
  expect((await outcome(messageId)).reply).toContain('may not manage this team')
})

test('a read-only job, archiving oneself or an ancestor, and a circle are refused', async () => {
  const circle = handoff({ action: 'update_agent', agentId: 'Bob', agent: { name: 'Rob', supervisorId: 'Bob' } })
  const Bob = steps(archive('Bob'), archive('Ann'), circle)
  const { say, call, idOf, projectId } = await testTeam(
    byAgent({ Ann: steps(delegate('Bob')), Bob, Cy: steps(create('Di')) }),
    allowed,
  )
  const before = await call('agents.list', { projectId })
  expect((await say('Ann')).reply).toMatch(/cannot archive yourself[^]*Ann is waiting[^]*in a circle/)
  await call('chats.update', { chatId: idOf('Cy'), mode: 'ask' })
  expect((await say('Cy')).reply).toContain('read-only')
  expect(await call('agents.list', { projectId })).toEqual(before)
})

test("the 33rd agent is refused, and so is another project's agent", async () => {
  let stranger = ''
  const team = teamOf(...Array.from({ length: 32 }, (_, index) => `A${index}`))
  const { say, call } = await testTeam((c) => steps(create('Di'), archive(stranger))(c), { ...allowed, team })
  const other = await call('teams.create', { team: teamOf('Zed') })
  stranger = (await call('agents.list', { projectId: other.id }))[0]!.id
  expect((await say('A0')).reply).toMatch(/at most 32[^]*There is no active agent/)
})

test('an approval names the agent that a call gives by its id', async () => {
  let id = ''
  const { say, call, idOf, signals } = await testTeam((c) => steps(archive(id))(c), allowed)
  id = idOf('Bob')
  await call('chats.update', { chatId: idOf('Ann'), policy: 'changes' })
  await say('Ann')
  expect(await signals()).toMatchObject([{ question: expect.stringMatching(/^Archive Bob\?/) }])
})

test('an agent makes no twin of a colleague', async () => {
  const { say } = await testTeam(steps(create('bob')), allowed)
  expect((await say('Ann')).reply).toMatch(/^Bob .* is already on the team/)
})
