import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../../tests/support/core.ts'
import { testEngine } from '../../../tests/support/engine.ts'
import { useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { steps, teamOf } from '../../../tests/support/team-scripts.ts'
import { heldReply, testTeam } from '../../../tests/support/team.ts'
import { openStore } from '../../store/open.ts'

const write = useTool('files_write', { path: 'note.txt', content: 'Hi' })

test("the model gets the project's instructions, the agent's profile and the chat's history", async () => {
  const { say, call, idOf, server, lines } = await testTeam(({ turn }) => `Reply ${turn}`, {
    instructions: 'Be brief.',
  })
  await call('agents.update', { agentId: idOf('Ann'), systemPrompt: 'You love maps.' })
  await say('Ann', 'One')
  expect(await say('Ann', 'Two')).toMatchObject({ status: 'completed', reply: 'Reply 1' })
  const { system, body } = server.calls[1]!
  expect(system).toMatch(/Be brief\.[^]*You love maps\.[^]*Bob/)
  expect(body.messages.slice(1).map(({ content }: any) => content)).toEqual(['One', 'Reply 0', 'Two'])
  expect(await lines('Ann')).toEqual(['user: One', 'reply: Reply 0', 'user: Two', 'reply: Reply 1'])
})

test('messages queue while the agent is busy, and can be taken back until they start', async () => {
  const first = heldReply()
  const { send, call, idOf, idle, lines } = await testTeam((c) => (c.turn === 0 ? first.script(c) : `Got ${c.last}`))
  const started = await send('Ann', 'One')
  const unwanted = await send('Ann', 'Two')
  await send('Ann', 'Three')
  expect((await call('chats.read', { chatId: idOf('Ann') })).queued).toMatchObject([{ text: 'Two' }, { text: 'Three' }])
  await call('chats.unsend', { messageId: unwanted })
  await expect(call('chats.unsend', { messageId: started })).rejects.toMatchObject({ code: 'conflict' })
  first.give('First')
  await idle()
  expect(await lines('Ann')).toEqual(['user: One', 'reply: First', 'user: Three', 'reply: Got Three'])
})

test('a stopped or failed reply can be tried again', async () => {
  const held = heldReply()
  const replies = [held.script, () => ({ status: 400, text: 'No such thing' }), () => 'At last']
  const { send, call, idOf, idle, outcome, lines } = await testTeam((c) => replies.shift()!(c))
  const chatId = idOf('Ann')
  const messageId = await send('Ann')
  await held.asked
  await expect(call('chats.retry', { chatId })).rejects.toMatchObject({ code: 'conflict' })
  await call('chats.stop', { chatId })
  expect((await outcome(messageId)).status).toBe('cancelled')
  await call('chats.retry', { chatId }).then(idle)
  await call('chats.retry', { chatId }).then(idle)
  const again = 'note: You asked for another try.'
  expect(await lines('Ann')).toEqual([
    'user: Go.',
    'stopped: Stopped by the user.',
    again,
    expect.stringMatching(/^error: .*No such thing/),
    again,
    'reply: At last',
  ])
})

test('a stopped reply keeps what was written', async () => {
  const { send, call, idOf, idle, engine, lines } = await testTeam(() => ({
    text: 'Half of it, and the rest',
    chunks: 2,
    chunkDelayMs: 60_000,
  }))
  const streamed = new Promise((resolve) => engine.subscribe(resolve, ['stream']))
  await send('Ann')
  await streamed
  await call('chats.stop', { chatId: idOf('Ann') }).then(idle)
  expect(await lines('Ann')).toEqual(['user: Go.', 'reply: Half of it,', 'stopped: Stopped by the user.'])
})

test('a turn that was cut off picks up after its last finished call', async () => {
  const held = heldReply()
  const first = await testTeam((c) => (c.turn === 0 ? write : held.script(c)))
  const messageId = await first.send('Ann')
  await held.asked
  await first.engine.close()

  const { call, engine, server } = await testEngine(() => 'Written.', { home: first.home })
  const { projectId } = first
  expect(await call('chats.outcome', { messageId })).toMatchObject({ status: 'error', error: 'Muster was closed.' })
  await call('projects.update', { projectId, model: (await call('settings.get', {})).model! })
  await call('chats.retry', { chatId: first.idOf('Ann') })
  await engine.idle(projectId)
  expect((await call('chats.outcome', { messageId })).reply).toBe('Written.')
  expect(server.calls.map(({ results }) => results.length)).toEqual([1])
})

test('attachments are copied in, and stand in the prompt where they fit', async () => {
  const path = join(tempFolder(), 'figures.txt')
  writeFileSync(path, 'Sales: 42')
  const { call, idOf, outcome, server } = await testTeam(steps(useTool('files_read', { path: 'inputs/figures.txt' })))
  const { messageId } = await call('chats.send', { chatId: idOf('Ann'), text: 'Read it.', attachments: [path] })
  expect((await outcome(messageId)).reply).toContain('Sales: 42')
  expect(server.calls[0]!.prompt).toMatch(/inputs\/figures.txt[^]*Sales: 42[^]*Read it\.$/)
})

test('ask mode cannot write, and the policy decides what asks first', async () => {
  const { call, idOf, say, signals, idle, folder, projectId } = await testTeam(steps(write))
  await call('chats.update', { chatId: idOf('Ann'), mode: 'ask' })
  expect((await say('Ann')).reply).toContain('There is no tool "files_write"')

  await call('chats.update', { chatId: idOf('Bob'), policy: 'changes' })
  expect((await say('Bob')).status).toBe('unfinished')
  expect((await call('chats.list', { projectId })).map(({ state }) => state)).toEqual(['idle', 'asking', 'idle'])
  expect(existsSync(join(folder, 'note.txt'))).toBe(false)
  await call('signals.answer', { signalId: (await signals())[0]!.id, action: 'approve' }).then(idle)
  expect(existsSync(join(folder, 'note.txt'))).toBe(true)
})

test('an unknown stored mode or policy means the strictest', async () => {
  const { call, home, projectId } = await testTeam(() => 'Hi')
  const { sqlite } = await openStore(join(home, 'muster.db'))
  sqlite.exec("update chats set mode = 'turbo', policy = 'sometimes'").close()
  expect((await call('chats.list', { projectId }))[0]).toMatchObject({ mode: 'ask', policy: 'changes' })
})

test("after a run an agent knows its work, and its chat's model serves its tasks", async () => {
  const { call, engine, server, settled } = await testEngine(({ task }) => (task ? 'Tides follow the moon.' : 'Sure.'))
  const plan = { ...planOf({ tides: { role: 'writer' } }), brief: 'Explain the sea.' }
  const { id: projectId } = await call('projects.create', { plan, review: false })
  const { id: chatId } = await call('agents.find', { projectId, reference: 'WRITER' })
  await call('chats.update', { chatId, model: { ...(await call('settings.get', {})).model!, model: 'strong' } })
  await call('projects.start', { projectId })
  await settled(projectId)
  await call('chats.send', { chatId, text: 'What did you write?' })
  await engine.idle(projectId)
  const [task, chat] = server.calls
  expect([task!.body.model, chat!.body.model]).toEqual(['strong', 'strong'])
  expect(task!.tools).not.toContain('project_handoff')
  expect(chat!.system).toMatch(/Explain the sea\.[^]*Tides follow the moon\./)
  expect(chat!.tools).toEqual(expect.arrayContaining(['task_output', 'project_handoff']))
})

test('during a run, a chat that only reads answers at once and one that writes waits', async () => {
  const task = heldReply()
  const { call, engine } = await testEngine((c) => (c.task ? task.script(c) : 'Here.'))
  const created = { plan: planOf({ a: [] }), team: teamOf('Ann', 'Bob'), start: true, review: false }
  const { id: projectId } = await call('projects.create', created)
  const [ann, bob] = await call('agents.list', { projectId })
  await call('chats.update', { chatId: ann!.id, mode: 'ask' })
  const writing = await call('chats.send', { chatId: bob!.id, text: 'Hi' })
  const reading = await call('chats.send', { chatId: ann!.id, text: 'Hi' })
  await expect.poll(() => call('chats.outcome', reading)).toMatchObject({ reply: 'Here.' })
  expect((await call('chats.list', { projectId }))[1]!.state).toBe('queued')
  task.give('Done.')
  await engine.idle(projectId)
  expect((await call('chats.outcome', writing)).reply).toBe('Here.')
})

test('a long chat is condensed for the model, and read back whole in pages', async () => {
  const routes = { '/v1/models': { data: [{ id: 'scripted', max_model_len: 8000 }] } }
  const reply = ({ kind }: { kind: string }) => (kind === 'notes' ? 'They said a lot.' : 'word '.repeat(300))
  const { say, call, idOf, server } = await testTeam(reply, {}, { routes })
  const texts = Array.from({ length: 25 }, (_, index) => `Message ${index}`)
  for (const text of texts) expect((await say('Ann', text)).status).toBe('completed')
  expect(server.calls.at(-1)!.prompt).toContain('They said a lot.')

  const last = await call('chats.read', { chatId: idOf('Ann') })
  const first = await call('chats.read', { chatId: idOf('Ann'), before: last.cursor!, limit: 20 })
  expect(first.cursor).toBeNull()
  expect([...first.turns, ...last.turns].map(({ messages }) => messages)).toMatchObject(
    texts.map((text) => [{ text }, { kind: 'reply' }]),
  )
})

test('a chat project holds separate conversations and no team', async () => {
  const { call, engine, server } = await testEngine(() => 'Hello.')
  const { id: projectId } = await call('teams.create', { mode: 'chat' })
  const [first] = await call('chats.list', { projectId })
  const second = await call('chats.create', { projectId })
  await call('chats.send', { chatId: first!.id, text: 'About\ntides' })
  await call('chats.send', { chatId: second.id, text: 'About maps' })
  await engine.idle(projectId)
  expect((await call('chats.list', { projectId })).map(({ title }) => title)).toEqual(['About tides', 'About maps'])
  expect((await call('projects.get', { projectId })).title).toBe('About tides')
  expect(server.calls.map(({ turn, tools }) => [turn, tools.includes('project_handoff')])).toEqual([
    [0, false],
    [0, false],
  ])
  await expect(call('agents.create', { projectId, name: 'A', role: 'b' })).rejects.toMatchObject({ code: 'invalid' })
})

test("a conversation can be deleted and restored, and an agent's chat cannot", async () => {
  const held = heldReply()
  const { call, engine, idOf, server } = await testTeam(held.script)
  const { id: projectId } = await call('teams.create', { mode: 'chat' })
  const { id: chatId } = (await call('chats.list', { projectId }))[0]!
  for (const text of ['One', 'Two']) await call('chats.send', { chatId, text })
  await held.asked
  await call('chats.delete', { chatId })
  await engine.idle(projectId)
  expect(await call('chats.list', { projectId })).toEqual([])
  await expect(call('chats.send', { chatId, text: 'Three' })).rejects.toMatchObject({ code: 'conflict' })
  await call('chats.restore', { chatId })
  expect(await call('chats.list', { projectId })).toMatchObject([{ title: 'One', state: 'idle' }])
  expect(server.calls).toHaveLength(1)
  await expect(call('chats.delete', { chatId: idOf('Ann') })).rejects.toMatchObject({ code: 'invalid' })
})

test('deleting a project stops its chats and keeps every message readable', async () => {
  const held = heldReply()
  const { send, call, projectId, idle, lines, server } = await testTeam(held.script)
  await send('Ann', 'One')
  await send('Ann', 'Two')
  await held.asked
  await call('projects.delete', { projectId }).then(idle)
  expect((await lines('Ann')).map((line) => line.split(':')[0])).toEqual(['user', 'stopped', 'user', 'stopped'])
  await expect(send('Ann')).rejects.toMatchObject({ code: 'conflict' })
  expect(server.calls).toHaveLength(1)
})

test('a team project is named after its first message, unless the user has named it', async () => {
  const { call, say, projectId } = await testTeam(() => 'Done.')
  const title = async (id: string) => (await call('projects.get', { projectId: id })).title
  const second = await call('teams.create', { team: teamOf('Ann') })
  expect([await title(projectId), second.title]).toEqual(['Test team', 'Test team 2'])
  await say('Ann', 'Plan the move')
  await say('Bob', 'And the party')
  await call('projects.update', { projectId: second.id, title: 'Mine' })
  await call('chats.send', { chatId: (await call('chats.list', { projectId: second.id }))[0]!.id, text: 'Hello' })
  expect([await title(projectId), await title(second.id)]).toEqual(['Plan the move', 'Mine'])
})
