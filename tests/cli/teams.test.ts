import { expect, test } from 'vitest'
import { task, testCli } from '../support/cli.ts'
import { tempFolder } from '../support/core.ts'
import { type Script, useTool } from '../support/model-server.ts'
import { CREW, writeFiles } from '../support/team-files.ts'
import { byAgent, delegate, speaker, starterScript, steps } from '../support/team-scripts.ts'
import { heldReply } from '../support/team.ts'

async function starterTeam(script: Script) {
  const cli = await testCli(script)
  const project = (await cli.muster('new', 'Greeter', '--team', 'starter', '--json')).json()
  return { ...cli, project, chat: (agent: string) => cli.muster('chat', project.id, agent, 'Go.', '--json') }
}

test('new makes a team, and chat waits for the reply and its handoffs', async () => {
  const { project, chat } = await starterTeam(starterScript)
  expect(project).toMatchObject({ title: 'Greeter', tasks: [], agents: { length: 4 } })
  const answered = await chat('coordinator')
  expect(answered.status).toBe(0)
  expect(answered.stderr).toContain('Software Engineer  Write greeting.txt')
  expect(answered.json()).toMatchObject({
    reply: 'All done. The file says: Hello',
    handoffs: [{ status: 'completed', result: 'Plan: write greeting.txt.' }, {}, {}],
  })
  expect(await chat('nobody')).toMatchObject({ status: 2, stderr: expect.stringContaining('The team is: Coordinator') })
})

test("new fills the placeholders in a crew's agents, and creates nothing without them", async () => {
  const { muster } = await testCli(starterScript)
  const args = ['new', 'Guides', '--team', writeFiles(tempFolder(), CREW), '--json']
  expect(await muster(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('Missing input: "city"') })
  expect((await muster('list', '--json')).json()).toEqual([])
  expect((await muster(...args, '--input', 'city=Porto')).json().agents[0].role).toBe('Porto Scout')
})

test('chat exits with 3 at a question and 1 at a failure, and continue goes on after the answer', async () => {
  const { project, chat, muster } = await starterTeam(
    byAgent({
      Coordinator: steps(delegate('Planner')),
      Planner: steps(useTool('ask_user', { question: 'In which language?' })),
      Tester: () => ({ status: 400, text: 'Refused' }),
    }),
  )
  expect(await chat('tester')).toMatchObject({ status: 1, stderr: expect.stringContaining('Refused') })
  const held = await chat('coordinator')
  expect(held.status).toBe(3)
  await muster('answer', held.json().signals[0].id, 'done', '--note', 'Welsh')
  expect(await muster('continue', project.id)).toMatchObject({ status: 0, stdout: expect.stringContaining('Welsh') })
})

test('continue exits with 1 when the chat that it goes on with fails', async () => {
  const { project, chat, muster } = await starterTeam(({ turn }) =>
    turn === 0 ? useTool('ask_user', { question: 'Which one?' }) : { status: 400, text: 'Refused' },
  )
  const [signal] = (await chat('tester')).json().signals
  expect((await muster('answer', signal.id, 'done', '--note', 'Both')).stdout).toContain(
    `muster continue ${project.id}`,
  )
  expect(await muster('continue', project.id)).toMatchObject({ status: 1, stdout: expect.stringContaining('Refused') })
})

test('after a kill in the middle of a handoff, only continue goes on, and repeats no finished call', async () => {
  const planner = heldReply()
  const script = byAgent({ Coordinator: steps(delegate('Planner')), Planner: planner.script })
  const { project, chat, start, muster, server } = await starterTeam(script)
  const killed = start(['chat', project.id, 'coordinator', 'Go.'])
  await planner.asked
  await killed.kill()
  expect((await chat('tester')).json().reply).toBe('Tester is done.')
  expect(await muster('continue', project.id)).toMatchObject({ stdout: expect.stringContaining('Handoff') })
  expect(server.calls.map(speaker)).toEqual(['Coordinator', 'Planner', 'Tester', 'Coordinator'])
  expect(server.calls.at(-1)!.last).toContain('Muster stopped unexpectedly')
})

test("chat ends with its reply while another process goes on with the project's run", async () => {
  const held = heldReply()
  const { start, muster, plan } = await testCli((call) => (call.task ? held.script(call) : 'Here.'))
  start(plan(task('a', { role: 'writer' })))
  await held.asked
  const [{ id: projectId }] = (await muster('list', '--json')).json()
  const [{ id: chatId }] = (await muster('call', 'chats.list', JSON.stringify({ projectId }))).json()
  await muster('call', 'chats.update', JSON.stringify({ chatId, mode: 'ask' }))
  expect((await muster('chat', projectId, 'writer', 'Hi', '--json')).json().reply).toBe('Here.')
})

test('continue goes on with a chat without starting the plan, and prints its whole reply', async () => {
  const reply = `First line.\n${'More. '.repeat(600)}The end.`
  const { muster, plan } = await testCli(({ kind, turn }) =>
    kind === 'chat' && turn === 0 ? useTool('ask_user', { question: 'Which one?' }) : reply,
  )
  const { id } = (await muster(...plan(task('a', { role: 'writer' })), '--plan-only', '--json')).json()
  const [signal] = (await muster('chat', id, 'writer', 'Hi', '--json')).json().signals
  await muster('answer', signal.id, 'done', '--note', 'Both')
  const continued = await muster('continue', id, '--json')
  expect(continued.status).toBe(0)
  expect(continued.json()).toMatchObject({ status: 'draft', replies: [{ from: 'Writer', reply }] })
  expect((await muster('continue', id, '--json')).json()).toMatchObject({ status: 'done', replies: [] })
})
