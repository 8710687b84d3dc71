import type * as http from 'node:http'
import type * as https from 'node:https'
import type { LookupFunction } from 'node:net'
import type { Core } from '../store/core.ts'

type Env = Core['env']

interface HttpRequest {
  url: string
  /** By default a POST where there is a body, and otherwise a GET. */
  method?: string
  headers: Record<string, string>
  body?: string | Buffer
  signal?: AbortSignal
  /** How long the server may send nothing, once it is connected. By default for ever. */
  silenceMs?: number
  /** Without a proxy, the request connects to these only, whatever its name resolves to by then. */
  addresses?: string[]
  /** The whole request has left, so from now on the server may bill it. */
  onSent?: () => void
}

/** The one way out for requests: through the environment's proxy, and trusting the system's certificates. */
export interface Http {
  /** Follows no redirect, so that a key reaches only the address it is for. */
  send: (request: HttpRequest) => Promise<http.IncomingMessage>
  close: () => void
}

type Client = typeof http | typeof https

const CONNECT_MS = 8000
/** Many servers close an idle connection after five seconds, and a request that crosses the close is lost. */
const KEEP_ALIVE_MS = 4000

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(new URL(url).hostname)
}

/** Whether the environment names a proxy for this kind of URL. `NO_PROXY` may still exempt its host. */
export function hasProxy(env: Env, { protocol, href }: URL): boolean {
  const name = `${protocol.slice(0, -1)}_proxy`
  return Boolean(env[name] || env[name.toUpperCase()]) && !isLoopback(href)
}

/** What another program needs to leave the same way. */
export function networkVariables(env: Env): Record<string, string> {
  const passed = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i
  const given = Object.entries(env).flatMap(([name, value]) => (value && passed.test(name) ? [[name, value]] : []))
  return { NODE_USE_SYSTEM_CA: '1', ...(Object.fromEntries(given) as Record<string, string>) }
}

let trustsSystem = false

/** Node knows only the certificates that it ships with, and a company's own are in the system's store. */
function trustSystemCertificates(): void {
  if (trustsSystem) return
  const tls = process.getBuiltinModule('node:tls')
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')])
  trustsSystem = true
}

/** On Node's own client, which costs a fraction of the CPU of `fetch` and has no deadline of its own. */
export function createHttp(env: Env): Http {
  const agents = new Map<string, http.Agent>()

  function agentFor({ url, addresses }: HttpRequest, client: Client): http.Agent {
    const proxyEnv = isLoopback(url) ? undefined : env
    // A kept connection could lead to an address that this request did not check.
    if (addresses) return new client.Agent({ proxyEnv })
    const key = `${proxyEnv === undefined} ${url.split(':', 1)[0]}`
    const agent = agents.get(key) ?? new client.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS, proxyEnv })
    agents.set(key, agent)
    return agent
  }

  return {
    send: (given) =>
      new Promise((resolve, reject) => {
        const { url, headers, body, signal, silenceMs = 0, addresses, onSent } = given
        const isSecure = url.startsWith('https:')
        if (isSecure) trustSystemCertificates()
        // An import would load all of Node's `fetch` along with it.
        const client = process.getBuiltinModule(isSecure ? 'node:https' : 'node:http') as Client
        const request = client.request(url, {
          method: given.method ?? (body === undefined ? 'GET' : 'POST'),
          headers,
          signal,
          timeout: Math.min(CONNECT_MS, silenceMs || Infinity),
          agent: agentFor(given, client),
          ...(addresses && { lookup: lookUpAs(addresses), autoSelectFamily: true }),
        })
        let response: http.IncomingMessage | undefined
        request
          .on('response', (incoming) => resolve((response = incoming)))
          .on('error', reject)
          .on('socket', (socket) => {
            // A process that was suspended sees its timers expire before it reads what has arrived meanwhile.
            function endIfSilent(): void {
              const { bytesRead } = socket
              setImmediate(() => {
                if (socket.bytesRead === bytesRead) (response ?? request).destroy(new Error('it went silent'))
              })
            }
            socket.on('timeout', endIfSilent)
            request.once('close', () => socket.off('timeout', endIfSilent))
          })
          // This takes over from `timeout` once the socket is connected.
          .setTimeout(silenceMs)
          .end(body, onSent)
      }),
    close() {
      for (const agent of agents.values()) agent.destroy()
    },
  }
}

function lookUpAs(addresses: string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
  const error = found.length > 0 ? null : new Error('that name was not found')
  return (_name, _options, answer) => process.nextTick(answer, error, found)
}

/** The body as text, cut off after `limit` characters. */
export async function readText(response: http.IncomingMessage, limit: number): Promise<string> {
  let text = ''
  for await (const piece of response.setEncoding('utf8')) {
    text += piece as string
    if (text.length > limit) break
  }
  return text
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
