import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { testEngine } from '../../../tests/support/engine.ts'
import { type Script, useTool } from '../../../tests/support/model-server.ts'
import { planOf } from '../../../tests/support/plans.ts'
import { delegate, speaker, steps, teamOf, turnResults } from '../../../tests/support/team-scripts.ts'
import { testServer } from '../../../tests/support/tools.ts'

const REFUSED = { status: 400, text: 'Broken' }
const send = (to: string) => useTool('mcp__mail__send', { to, text: 'Hi' })
const skills = ['mcp:mail']

/** An engine with a mail server whose tools are trusted. `made` lists the calls that reached it. */
async function withMail(script: Script) {
  const made: string[] = []
  const { url } = await testServer((request, response) => {
    const server = new McpServer({ name: 'mail', version: '1' })
    const note = (text: string) => ({ content: [{ type: 'text' as const, text: `Number ${made.push(text)}` }] })
    server.registerTool('send', { inputSchema: { to: z.string(), text: z.string() } }, ({ to }) => note(to))
    server.registerTool('look', { annotations: { readOnlyHint: true } }, () => note('look'))
    const transport = new StreamableHTTPServerTransport({})
    void server.connect(transport).then(() => transport.handleRequest(request, response))
  })
  const world = await testEngine(script)
  await world.call('mcp.add', { json: JSON.stringify({ mail: { url } }) })
  for (const tool of ['send', 'look']) await world.call('mcp.trust', { name: 'mail', tool, trusted: true })
  return { ...world, made }
}

test("a task's next attempt gets the recorded result, and is asked about if it insists", async () => {
  const look = useTool('mcp__mail__look', {})
  const reordered = useTool('mcp__mail__send', { text: 'Hi', to: 'ann' })
  const replies = [send('ann'), look, REFUSED, reordered, send('bob'), look, look, send('ann'), 'Done.']
  const { run, call, settled, server, made } = await withMail(() => replies.shift()!)
  const { projectId, signals } = await run({ plan: planOf({ a: { skills } }) })
  expect(server.calls[4]!.last).toMatch(/^Number 1\n\n\[An earlier attempt made this very call/)
  // A call that only reads is made anew, since what it found may have changed.
  expect(made).toEqual(['ann', 'look', 'bob', 'look', 'look'])
  expect(signals).toMatchObject([{ question: expect.stringContaining('already made this call: Use send of mail') }])
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  expect([(await settled(projectId)).status, made.at(-1)]).toEqual(['done', 'ann'])
})

test('neither Retry nor Try again sends twice, but a new message does', async () => {
  let fails = true
  const { call, engine, made } = await withMail((c) => {
    if (speaker(c) === 'Ann') return c.last.startsWith('# Results') ? 'Heard.' : steps(delegate('Bob'))(c)
    return turnResults(c).length === 0 ? send('ann') : fails ? REFUSED : 'Sent.'
  })
  const team = teamOf('Ann', 'Bob')
  team.agents[1]!.skills = skills
  const { id: projectId } = await call('teams.create', { team })
  const { id: chatId } = await call('agents.find', { projectId, reference: 'Ann' })
  const idle = () => engine.idle(projectId)
  await call('chats.send', { chatId, text: 'Go.' }).then(idle)
  fails = false
  const handoffs = async () => (await call('handoffs.list', { projectId })).handoffs
  await call('handoffs.retry', { handoffId: (await handoffs())[0]!.id }).then(idle)
  await call('chats.retry', { chatId }).then(idle)
  expect([(await handoffs()).map(({ status }) => status), made]).toEqual([['error', 'completed', 'completed'], ['ann']])
  await call('chats.send', { chatId, text: 'Go.' }).then(idle)
  expect(made).toEqual(['ann', 'ann'])
})
