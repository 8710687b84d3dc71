import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { tempFolder } from '../../tests/support/core.ts'
import { onLoopback } from '../../tests/support/loopback.ts'
import { listen } from '../../tests/support/models.ts'
import { testTools } from '../../tests/support/tools.ts'
import { webFetch } from '../tools/web/fetch.ts'
import { createHttp, networkVariables, readText } from './http.ts'

/** A proxy that passes nothing on. It answers plain requests itself, and hands tunnels to `site`. */
async function withProxy(site?: ReturnType<typeof createSecureServer>, names: Record<string, string[]> = {}) {
  const asked: string[] = []
  const proxy = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`)
    response.end('{"results": []}')
  }).on('connect', (request, socket) => {
    asked.push(`CONNECT ${request.url}`)
    if (!site) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    site.emit('connection', socket)
  })
  onTestFinished(() => proxy.close().closeAllConnections())
  const address = await onLoopback(proxy)
  const tools = await testTools({}, { HTTP_PROXY: address, HTTPS_PROXY: address })
  const tool = webFetch(tools.services, async (name) => names[name] ?? [])
  return { ...tools, asked, fetch: async (url: string) => (await tools.run(tool, { url })).text }
}

test.skipIf(process.platform !== 'linux' || spawnSync('openssl').error)(
  "a page comes through the proxy under a certificate of the system's, and under no other name",
  async () => {
    const [key, cert] = [join(tempFolder(), 'key.pem'), join(tempFolder(), 'cert.pem')]
    const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=site.test'
    spawnSync('openssl', [
      ...request.split(' '),
      '-addext',
      'subjectAltName=DNS:site.test',
      '-keyout',
      key,
      '-out',
      cert,
    ])
    vi.stubEnv('SSL_CERT_FILE', cert)
    const site = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, page) =>
      page.end('Hello'),
    )
    const { fetch } = await withProxy(site)
    expect(await fetch('https://site.test/')).toBe('Hello')
    expect(await fetch('http://rebound.test/')).toContain("does not match certificate's altnames")
  },
)

test('the address guard holds behind a proxy', async () => {
  const { fetch, asked, methods } = await withProxy(undefined, { 'intranet.test': ['127.0.0.1'] })
  expect(await fetch('https://intranet.test/')).toContain('private network')
  for (const host of ['wiki', 'wiki.', 'wiki.corp', 'db.svc.cluster.local', 'site.test:8443'])
    expect(await fetch(`https://${host}/`)).toContain('cannot be found')
  await fetch('http://site.test/')
  await methods['web.setAllowedHosts']({ hosts: ['site.test'] })
  await fetch('http://site.test/plain')
  expect(asked).toEqual(['CONNECT site.test:443', 'GET http://site.test/plain'])
})

test('where this computer can look up the internet, no other name reaches the proxy', async () => {
  // The address is only judged. Both requests are refused before anything is sent.
  const outside = ['93.184.215.14']
  const { fetch, asked } = await withProxy(undefined, { 'example.com': outside, 'site.test': outside })
  expect(await fetch('https://wiki.company.test/')).toContain('cannot be found')
  expect(await fetch('http://site.test:8080/')).toContain('cannot check where')
  expect(asked).toEqual([])
})

test('searches and MCP servers leave through the proxy too', async () => {
  const { asked, methods, env } = await withProxy()
  await methods['web.setSearch']({ service: 'searxng', url: 'http://search.test' })
  await methods['mcp.add']({ json: JSON.stringify({ mcpServers: { far: { url: 'http://mcp.test/mcp' } } }) })
  expect(asked).toContain('GET http://search.test/search?q=weather&format=json')
  expect(asked).toContain('POST http://mcp.test/mcp')
  expect(Object.keys(networkVariables(env))).toEqual(['NODE_USE_SYSTEM_CA', 'HTTP_PROXY', 'HTTPS_PROXY'])
})

test('a reply that arrived while the process stood still is not taken for silence', async () => {
  const url = await listen((_, response) =>
    setImmediate(() => {
      response.end('Kept')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600)
    }),
  )
  expect(await readText(await createHttp({}).send({ url, headers: {}, silenceMs: 500 }), 100)).toBe('Kept')
})
