import type { RequestListener } from 'node:http'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { testServer, testTools } from '../../../tests/support/tools.ts'

/** Keeps sessions, on both transports. Its tool `die` drops every connection and forgets them. */
function wiki(): RequestListener {
  const sessions = new Map<string, StreamableHTTPServerTransport | SSEServerTransport>()
  const sockets = new Set<{ destroy: () => void }>()
  function serve(transport: StreamableHTTPServerTransport | SSEServerTransport) {
    const server = new McpServer({ name: 'wiki', version: '1' })
    server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'Hello' }] }))
    server.registerTool('die', {}, async ({ _meta, sendNotification }) => {
      // Its answer has begun by the time that it hears back.
      const params = { progressToken: _meta!.progressToken!, progress: 1 }
      await sendNotification({ method: 'notifications/progress', params })
      await server.server.ping()
      sessions.clear()
      for (const socket of sockets) socket.destroy()
      return new Promise(() => {})
    })
    return server.connect(transport)
  }
  return (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://wiki.test')
    const id = searchParams.get('sessionId') ?? (request.headers['mcp-session-id'] as string | undefined)
    const session = sessions.get(id ?? '')
    sockets.add(request.socket)
    if (pathname === '/mcp') return void response.writeHead(307, { location: '/mcp/' }).end()
    if (id && !session) return void response.writeHead(404).end()
    if (session instanceof SSEServerTransport) return void session.handlePostMessage(request, response)
    if (session) return void session.handleRequest(request, response)
    if (pathname === '/sse') {
      const transport = new SSEServerTransport('/messages', response)
      sessions.set(transport.sessionId, transport)
      return void serve(transport)
    }
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void sessions.set(made, transport),
    })
    void serve(transport).then(() => transport.handleRequest(request, response))
  }
}

async function withServer(listener: RequestListener, path = '/') {
  const tools = await testTools()
  const { url } = await testServer(listener)
  const json = JSON.stringify({ wiki: { url: url + path, headers: { Authorization: 'Bearer the-token' } } })
  const [added] = await tools.methods['mcp.add']({ json })
  return { ...tools, problem: added!.problem }
}

test.each(['/mcp/', '/sse'])('a server at %s that dies in a call is noticed, and reached again', async (path) => {
  const { run } = await withServer(wiki(), path)
  expect((await run('mcp__wiki__die', {})).text).toContain('The MCP server "wiki" stopped answering')
  expect((await run('mcp__wiki__hello', {})).text).toBe('Hello')
})

test('a redirect is followed within the server, and takes the headers nowhere else', async () => {
  const { run, problem } = await withServer(wiki(), '/mcp')
  expect([problem, (await run('mcp__wiki__hello', {})).text]).toEqual([null, 'Hello'])

  const other = await testServer(wiki())
  const moved = await withServer((_, response) => void response.writeHead(307, { location: other.url }).end())
  expect([moved.problem, other.requests]).toEqual([expect.stringContaining(other.url), []])
})

test.each([
  [401, /status 401.*key/],
  [404, /status 404/],
])('status %i is named', async (status, cause) => {
  expect((await withServer((_, response) => void response.writeHead(status).end())).problem).toMatch(cause)
})
