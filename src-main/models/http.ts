import type * as http from 'node:http'
import type * as https from 'node:https'
import type { Core } from '../store/core.ts'
import { isLoopback } from './connections/address.ts'

interface HttpRequest {
  url: string
  headers: Record<string, string>
  /** Makes it a POST. */
  body?: string
  signal?: AbortSignal
  /** How long the server may send nothing. */
  silenceMs: number
  /** The whole request has left, so from now on the server may bill it. */
  onSent?: () => void
}

export interface Http {
  /** Follows no redirect, so that a key reaches only the address it is for. */
  send: (request: HttpRequest) => Promise<http.IncomingMessage>
  close: () => void
}

type Client = typeof http | typeof https

const CONNECT_MS = 8000
/** Many servers close an idle connection after five seconds, and a request that crosses the close is lost. */
const KEEP_ALIVE_MS = 4000

/** On Node's own client, which costs a fraction of the CPU of `fetch` and has no deadline of its own. */
export function createHttp(env: Core['env']): Http {
  const agents = new Map<string, http.Agent>()

  function agentFor(url: string, client: Client): http.Agent {
    const direct = isLoopback(url)
    const key = `${direct} ${url.split(':', 1)[0]}`
    const agent =
      agents.get(key) ??
      new client.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS, proxyEnv: direct ? undefined : env })
    agents.set(key, agent)
    return agent
  }

  return {
    send: ({ url, headers, body, signal, silenceMs, onSent }) =>
      new Promise((resolve, reject) => {
        // An import would load all of Node's `fetch` along with it.
        const client = process.getBuiltinModule(url.startsWith('https:') ? 'node:https' : 'node:http') as Client
        const method = body === undefined ? 'GET' : 'POST'
        const timeout = Math.min(CONNECT_MS, silenceMs)
        let response: http.IncomingMessage | undefined
        const request = client.request(url, { method, headers, signal, timeout, agent: agentFor(url, client) })
        request
          .on('response', (incoming) => resolve((response = incoming)))
          .on('error', reject)
          .on('timeout', () => (response ?? request).destroy(new Error('it went silent')))
          // This takes over from `timeout` once the socket is connected.
          .setTimeout(silenceMs)
          .end(body, onSent)
      }),
    close() {
      for (const agent of agents.values()) agent.destroy()
    },
  }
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
