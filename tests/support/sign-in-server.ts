import { createHash, randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { onLoopback } from './loopback.ts'

/** An MCP server behind a sign-in that checks PKCE, the redirect and the resource. Each refresh token works once. */
export async function startSignInServer() {
  const state = {
    access: new Set<string>(),
    refresh: new Set<string>(),
    refreshes: 0,
    calls: 0,
    isDown: false,
    page: '',
  }
  const codes = new Map<string, URLSearchParams>()
  const redirects = new Set<string>()
  async function respond(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams: query } = new URL(request.url!, origin)
    const json = (body: object, status = 200) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    if (pathname === '/about') return json({ resource: url, authorization_servers: [origin] })
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json({
        issuer: origin,
        authorization_endpoint: state.page || `${origin}/consent`,
        token_endpoint: `${origin}/tokens`,
        registration_endpoint: `${origin}/clients`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      })
    }
    if (pathname === '/clients') {
      const client = JSON.parse(await text(request))
      redirects.add(client.redirect_uris[0])
      return json({ ...client, client_id: 'muster' })
    }
    if (pathname === '/consent') {
      if (!redirects.has(query.get('redirect_uri')!)) return json({ error: 'invalid_request' }, 400)
      const code = randomUUID()
      codes.set(code, query)
      const location = `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`
      return void response.writeHead(302, { location }).end()
    }
    if (pathname === '/tokens') {
      if (state.isDown) return json({ error: 'server_error', error_description: await text(request) }, 500)
      const form = new URLSearchParams(await text(request))
      const challenge = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url')
      const isValid = form.has('refresh_token')
        ? ++state.refreshes && state.refresh.delete(form.get('refresh_token')!)
        : codes.get(form.get('code')!)?.get('code_challenge') === challenge
      if (!isValid || form.get('resource') !== url) return json({ error: 'invalid_grant' }, 400)
      const [access_token, refresh_token] = [randomUUID(), randomUUID()]
      state.access.add(access_token)
      state.refresh.add(refresh_token)
      return json({ access_token, refresh_token, token_type: 'Bearer' })
    }
    if (pathname !== '/mcp') return json({}, 404)
    const token = request.headers.authorization?.slice('Bearer '.length) ?? ''
    if (!state.access.has(token))
      return void response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/about"` }).end()
    if (request.method !== 'POST') return json({}, 405)
    const wiki = new McpServer({ name: 'wiki', version: '1' })
    wiki.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: `Hello ${++state.calls}, ${token}` }] }))
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await wiki.connect(transport)
    await transport.handleRequest(request, response)
  }
  const server = createServer((request, response) => void respond(request, response))
  const origin = await onLoopback(server)
  const url = `${origin}/mcp`
  return { state, json: JSON.stringify({ wiki: { url } }), close: () => server.close().closeAllConnections() }
}
