import { expect, test } from 'vitest'
import { testCli } from '../support/cli.ts'
import { type Script, useTool } from '../support/model-server.ts'
import { byAgent, delegate, starterScript, steps } from '../support/team-scripts.ts'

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
  expect(answered.json()).toMatchObject({
    reply: 'All done. The file says: Hello',
    handoffs: [{ status: 'completed', result: 'Plan: write greeting.txt.' }, {}, {}],
  })
  expect(await chat('nobody')).toMatchObject({ status: 2, stderr: expect.stringContaining('The team is: Coordinator') })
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
