import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { processesWith } from '../../../tests/support/repo.ts'
import { testServer, testTools } from '../../../tests/support/tools.ts'
import { tracePage } from '../../projects/trace.ts'
import { addGrant, listGrants } from '../../signals/grants.ts'

/** A server that ignores every polite request to end. Its tools are `env`, `die` and `hang`. */
const STUBBORN = `
process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const send = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  if (method === 'initialize') send({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } })
  if (method === 'tools/list') send({ tools: ['env', 'die', 'hang'].map((name) => ({ name, inputSchema: { type: 'object' } })) })
  if (params?.name === 'env') send({ content: [{ type: 'text', text: JSON.stringify(process.env) }] })
  if (params?.name === 'hang' && params.arguments.picture) send({ content: [{ type: 'image', mimeType: 'image/png', data: 'AQID' }] })
  if (params?.name === 'die') { console.error('Out of luck'); process.exit(1) }
})`

async function withStubborn() {
  const tools = await testTools({}, { OPENAI_API_KEY: 'sk-model-key' })
  const mark = `mark-${tools.projectId}`
  const add = (TOKEN: string, replace = true) =>
    tools.methods['mcp.add']({
      replace,
      json: JSON.stringify({
        s: { command: process.execPath, args: ['-e', STUBBORN, mark], env: { TOKEN, COLOUR: 'green' } },
      }),
    })
  await add('the-server-token')
  return { ...tools, add, running: () => processesWith(mark).length }
}

test('the pictures in a result are passed on', async () => {
  const { run } = await withStubborn()
  const { text, pictures } = await run('mcp__s__hang', { picture: true })
  expect([text, pictures]).toEqual(['(Picture 1)', [{ label: 'picture 1 from hang', bytes: Buffer.of(1, 2, 3) }]])
})

test('a server gets its own variables and no others, and starts again after it dies', async () => {
  const { run, home, running } = await withStubborn()
  expect(running()).toBe(0)
  expect((await run('mcp__s__die', {})).text).toContain('The MCP server "s" stopped answering: Out of luck.')
  const seen = JSON.parse((await run('mcp__s__env', {})).text)
  expect([seen.COLOUR, seen.TOKEN, seen.OPENAI_API_KEY, seen.MUSTER_LAUNCH]).toEqual([
    'green',
    '[hidden]',
    undefined,
    undefined,
  ])
  expect(readFileSync(join(home, 'muster.db-wal'), 'latin1')).not.toContain('the-server-token')
})

test('stop, cancel and quit each end the server', async () => {
  const { run, running, toolbox, store, projectId } = await withStubborn()
  const stopper = new AbortController()
  const hanging = run('mcp__s__hang', {}, { abort: stopper.signal })
  await expect.poll(running).toBe(1)
  stopper.abort()
  await hanging
  await expect.poll(running).toBe(0)
  for (const end of [() => store.write(() => toolbox.feature.on!.cancel!(projectId)), toolbox.feature.close!]) {
    await run('mcp__s__env', {})
    expect(running()).toBe(1)
    await end()
    await expect.poll(running).toBe(0)
  }
})

test('trust and grants do not pass to another program of the same name', async () => {
  const { approval, methods, add, store, projectId } = await withStubborn()
  const { grant } = (await approval('mcp__s__env', {}))!
  store.write(() => addGrant(store, projectId, grant!))
  await methods['mcp.trust']({ name: 's', tool: 'env', trusted: true })
  expect([await approval('mcp__s__env', {}), await approval('mcp__s__die', {})]).toEqual([
    undefined,
    expect.objectContaining({ always: true }),
  ])
  await add('another-token')
  const next = (await approval('mcp__s__env', {}))!.grant!
  expect([next.key === grant!.key, listGrants(store, projectId)]).toEqual([false, []])
  store.write(() => addGrant(store, projectId, next))
  await methods['mcp.remove']({ name: 's' })
  expect(listGrants(store, projectId)).toEqual([])
})

test('a working server stays when its replacement does not start, or has not been confirmed', async () => {
  const { methods, add, run } = await withStubborn()
  await methods['mcp.trust']({ name: 's', tool: 'env', trusted: true })
  const before = await methods['mcp.list']({})
  const json = '{"s": {"command": "no-such-program"}, "other": {"command": "no-such-program"}}'
  await expect(methods['mcp.add']({ json, replace: true })).rejects.toThrow('no-such-program was not found')
  await expect(add('another-token', false)).rejects.toThrow('This would replace "s"')
  expect(await methods['mcp.list']({})).toEqual(before)
  expect((await run('mcp__s__env', {})).text).toContain('green')
})

test('a missing server is explained, and the job goes on without it', async () => {
  const { methods, toolbox, projectId, store } = await testTools()
  const [server] = await methods['mcp.add']({ json: '{"gone": {"command": "no-such-program"}}' })
  expect(server!.problem).toBe('The MCP server "gone" did not start: The program no-such-program was not found.')
  expect(await toolbox.forJob(projectId, ['mcp:gone'])).toEqual(await toolbox.forJob(projectId, []))
  expect(tracePage(store, { projectId, last: false, limit: 9 }).events).toMatchObject([
    { type: 'error', text: expect.stringContaining(server!.problem!) },
  ])
})

test('over HTTP it sends its headers, and a long result goes to a file', async () => {
  const { methods, run, read, toolbox, projectId } = await testTools()
  const { url } = await testServer((request, response) => {
    if (request.headers.authorization !== 'Bearer right') return void response.writeHead(403).end('Who are you?')
    const server = new McpServer({ name: 'h', version: '1' })
    server.registerTool('long.one', {}, () => ({ content: [{ type: 'text', text: 'x'.repeat(30_000) }] }))
    const transport = new StreamableHTTPServerTransport({})
    void server.connect(transport).then(() => transport.handleRequest(request, response))
  })
  const add = (key: string) =>
    methods['mcp.add']({
      replace: true,
      json: JSON.stringify({ 'my wiki': { url: `${url}/mcp`, headers: { Authorization: `Bearer ${key}` } } }),
    })
  expect((await add('wrong'))[0]!.problem).toContain('Who are you?')
  expect(await add('right')).toMatchObject([{ target: url, problem: null }])
  const tool = (await toolbox.forJob(projectId, ['mcp:my wiki'])).at(-1)!
  expect(tool.name).toMatch(/^mcp__my_wiki__long_one_\w{6}$/)
  expect(read(/work\/\S+/.exec((await run(tool, {})).text)![0])).toHaveLength(30_000)
})

test('a tool without arguments is declared with empty properties', async () => {
  const { toolbox, projectId } = await withStubborn()
  expect((await toolbox.forJob(projectId, ['mcp:s'])).at(-1)!.inputSchema).toEqual({ type: 'object', properties: {} })
})

test('a missing working folder is not taken for a missing program', async () => {
  const { methods, home } = await testTools()
  const cwd = join(home, 'gone')
  const [server] = await methods['mcp.add']({ json: JSON.stringify({ s: { command: process.execPath, cwd } }) })
  expect(server!.problem).toContain(`The folder ${cwd} was not found`)
})
