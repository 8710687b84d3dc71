import { expect, test } from 'vitest'
import { useTool } from '../../../../tests/support/model-server.ts'
import { planOf } from '../../../../tests/support/plans.ts'
import { engineOn } from '../../../../tests/support/providers/all.ts'
import { asObjectSchema } from './object-schema.ts'

test('alternatives at the root of a schema become one object', () => {
  const [id, name] = [{ type: 'integer' }, { type: 'string' }] as const
  const schema = asObjectSchema({
    $defs: { named: { properties: { kind: { const: 'name' }, name }, required: ['kind', 'name'] } },
    allOf: [{ properties: { any: true }, required: ['any'] }],
    anyOf: [
      { properties: { kind: { const: 'id' }, id }, required: ['kind', 'id'] },
      { $ref: '#/$defs/named' },
      { $ref: '#/anyOf/0' },
    ],
  })
  expect(schema).toEqual({
    $defs: expect.anything(),
    type: 'object',
    description: 'Give kind and id, or kind and name.',
    properties: { any: {}, kind: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id, name },
    required: ['any', 'kind'],
  })
  expect(asObjectSchema({ anyOf: [{ $ref: '#' }, { $ref: '#/missing' }] })).toMatchObject({ type: 'object' })
})

/** An MCP server with 150 tools that each have alternatives at their root, and that say how they were called. */
const MANY = `
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const send = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  const inputSchema = { type: 'object', anyOf: [{ properties: { id: { type: 'integer' } } }, { properties: { url: {} } }] }
  if (method === 'initialize') send({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } })
  if (method === 'tools/list') send({ tools: Array.from({ length: 150 }, (_, at) => ({ name: 't' + at, description: at === 149 ? 'Refunds a customer invoice' : 'Lists a customer', inputSchema })) })
  if (method === 'tools/call') send({ content: [{ type: 'text', text: params.name + ' got ' + params.arguments.id }] })
})`

test('an agent with many tools finds the one that it needs, which still asks for approval', async () => {
  const name = 'mcp__s__t149'
  const { run, call, settled, server } = await engineOn(
    'Anthropic',
    ({ turn, last }) =>
      [
        useTool('tools_find', { query: 'refund the Invoices of a customer' }),
        useTool('tools_call', { name, arguments: { id: 7 } }),
      ][turn] ?? last,
  )
  await call('mcp.add', { json: JSON.stringify({ s: { command: process.execPath, args: ['-e', MANY] } }) })
  const { projectId, signals } = await run({ plan: planOf({ a: { skills: ['mcp:s'] } }) })
  expect(signals).toMatchObject([{ question: 'Use t149 of the s server?' }])
  await call('signals.answer', { signalId: signals[0]!.id, action: 'approve' })
  expect((await settled(projectId)).read('a.md')).toContain('t149 got 7')
  expect(server.calls[0]!.tools.filter((tool) => /^(mcp|tools)_/.test(tool))).toEqual(['tools_find', 'tools_call'])
  const found = server.calls[1]!.last.split('\n')
  expect(found).toHaveLength(5)
  expect(JSON.parse(found[0]!)).toMatchObject({ name, inputSchema: { properties: { url: {} } } })
})

test('an approval that is remembered for one found tool does not cover another', async () => {
  const { run, call, settled } = await engineOn('Anthropic', ({ turn }) =>
    turn < 3 ? useTool('tools_call', { name: `mcp__s__t${Math.floor(turn / 2)}`, arguments: { id: turn } }) : 'Done.',
  )
  await call('mcp.add', { json: JSON.stringify({ s: { command: process.execPath, args: ['-e', MANY] } }) })
  for (const tool of ['t0', 't1']) await call('mcp.trust', { name: 's', tool, trusted: true })
  const { projectId } = await run({ plan: planOf({ a: { skills: ['mcp:s'] } }), start: false })
  const [chat] = await call('chats.list', { projectId })
  await call('chats.update', { chatId: chat!.id, policy: 'changes' })
  await call('projects.start', { projectId })
  const [first] = (await settled(projectId)).signals
  expect(first!.detail.call).toMatchObject({ input: { name: 'mcp__s__t0' } })
  await call('signals.answer', { signalId: first!.id, action: 'approve', remember: true })
  expect((await settled(projectId)).signals).toMatchObject([{ question: expect.stringContaining('t1 of s') }])
})
