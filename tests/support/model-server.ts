import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { onLoopback } from './loopback.ts'
import { compatible } from './providers/chat.ts'
import { type Answer, type Asked, commonObjection, type Provider, type Served } from './providers/provider.ts'

export interface ModelCall {
  body: any
  headers: IncomingHttpHeaders
  /** Told apart by the prompts that Muster writes. */
  kind: 'plan' | 'review' | 'notes' | 'task' | 'chat'
  /** The title of the task, for `task`. */
  task: string | undefined
  system: string
  /** The first user message. */
  prompt: string
  /** The text of the last message. */
  last: string
  /** The tool results so far. */
  results: string[]
  tools: string[]
  /** All the pictures in the request. */
  pictures: Buffer[]
  /** How many replies the conversation holds already. */
  turn: number
  /** The output limit that was sent. */
  limit: number
  /** How often the request lets the provider's own search run. */
  mostSearches: number
}

export interface Scripted {
  thinking?: string
  text?: string
  calls?: { name: string; input: unknown }[]
  /** What the provider's search finds each time. It stops at the request's limit. */
  searches?: Answer['searches']
  /** How many deltas the text arrives in. */
  chunks?: number
  chunkDelayMs?: number
  delayMs?: number
  finish?: string
  /** By default a quarter of the characters. Null sends none. */
  usage?: { input: number; output: number; cached?: number } | null
  /** Answers with this status, and `text` as the error's message. */
  status?: number
  headers?: Record<string, string>
  /** Takes over the response, for tests of the wire format. */
  raw?: (response: ServerResponse) => unknown
}

export type Script = (call: ModelCall) => string | Scripted | Promise<string | Scripted>

export const PASSED = JSON.stringify({ verdict: 'passed', outputs: [] })
export const modelEnv = (url: string) => ({ OPENAI_BASE_URL: url, MUSTER_MODEL: 'scripted', MUSTER_PRICE: '1,2' })
export const useTool = (name: string, input: unknown): Scripted => ({ calls: [{ name, input }] })

export interface ServerOptions extends Partial<Served> {
  provider?: Provider
}

/**
 * A loopback server that speaks a provider's API, by default chat completions, and refuses what that provider would.
 * `routes` adds JSON answers to other requests, by path.
 */
export async function startModelServer(
  script: Script,
  routes: Record<string, unknown> = {},
  { provider = compatible, ...sizes }: ServerOptions = {},
) {
  const calls: ModelCall[] = []
  /** The objections to requests that broke a rule. The script never sees those. */
  const refusals: string[] = []
  const billed = { input: 0, output: 0 }
  const served = { model: provider.model, contextTokens: 200_000, outputTokens: 64_000, ...sizes }
  const pages: Record<string, unknown> = { ...provider.pages(served), ...routes }

  async function respond(body: any, request: IncomingMessage, response: ServerResponse) {
    const asked = provider.read(body, request.url!)
    const input = Math.ceil(JSON.stringify([asked.messages, body.tools]).length / 4) + asked.pictures.length * 1000
    const objection = commonObjection(asked, served) ?? provider.objection(body, asked, served, input)
    const call = describe(body, request.headers, asked)
    if (objection) refusals.push(objection)
    else calls.push(call)
    const given = objection ? { status: 400, text: objection } : await script(call)
    const reply = typeof given === 'string' ? { text: given } : given
    if (reply.delayMs) await sleep(reply.delayMs)
    if (reply.raw) return reply.raw(response)
    if (reply.status) {
      const { text: message = '' } = reply
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
      return response.end(JSON.stringify(provider.error?.(message, reply.status) ?? { error: { message } }))
    }
    // A server that tells nothing about itself need not keep to the limit either.
    const limit = provider === compatible ? Infinity : Math.min(call.limit, served.outputTokens)
    const { output, ...answer } = toAnswer(reply, call, limit, response)
    const usage = reply.usage ?? { input, output }
    billed.input += usage.input
    billed.output += usage.output
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers })
    return provider.write(response, { ...answer, usage: reply.usage === null ? null : usage }, body)
  }

  const server = createServer((request, response) => {
    const [path = ''] = (request.url ?? '').split('?')
    if (request.method === 'POST' && provider.path.test(path)) {
      json(request)
        .then((body) => respond(body, request, response))
        .catch((error) => {
          if (request.complete) console.error('The script threw:', error)
          response.destroy()
        })
      return
    }
    const page = pages[request.url ?? ''] ?? pages[path]
    response.writeHead(page ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(page ?? {}))
  })
  const origin = await onLoopback(server)

  return {
    url: `${origin}/v1`,
    calls,
    refusals,
    billed,
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}

function describe(
  body: any,
  headers: IncomingHttpHeaders,
  { messages, tools, pictures, limit = Infinity, mostSearches = 0 }: Asked,
): ModelCall {
  const texts = (role: string) => messages.filter((message) => message.role === role).map(({ text }) => text)
  const [system = ''] = texts('system')
  const [prompt = ''] = texts('user')
  const task = /^# Your task: (.*)$/m.exec(prompt)?.[1]
  const kind = (
    [
      ['plan', system.startsWith('You are the planner')],
      ['review', system.startsWith('You are the reviewer')],
      ['notes', system.startsWith('You keep running notes')],
      ['task', task !== undefined],
    ] as const
  ).find(([, matches]) => matches)?.[0]
  return {
    body,
    headers,
    kind: kind ?? 'chat',
    task: kind === 'task' ? task : undefined,
    system,
    prompt,
    last: messages.at(-1)?.text ?? '',
    results: texts('tool'),
    tools: tools.map(({ name }) => name),
    pictures: pictures.map(({ data }) => Buffer.from(data, 'base64')),
    limit,
    mostSearches,
    turn: texts('assistant').length,
  }
}

/** The reply as far as `limit` tokens of four characters reach, thinking first. */
function toAnswer(reply: Scripted, { turn, mostSearches }: ModelCall, limit: number, response: ServerResponse) {
  let length = 0
  function fit(whole: string) {
    const kept = whole.slice(0, Math.max(0, limit * 4 - length))
    length += whole.length
    return kept
  }
  const [thinking, text] = [fit(reply.thinking ?? ''), fit(reply.text ?? '')]
  const calls = (reply.calls ?? []).flatMap(({ name, input }, index): Answer['calls'] => {
    const whole = JSON.stringify(input)
    const json = fit(whole)
    return json ? [{ id: `call_${turn}_${index}`, name, json, isCut: json !== whole }] : []
  })
  async function* pieces() {
    const size = Math.ceil(text.length / (reply.chunks ?? 3))
    for (let at = 0; at < text.length && !response.destroyed; at += size) {
      yield text.slice(at, at + size)
      if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs)
    }
  }
  const finish = length > limit * 4 ? 'length' : (reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'))
  const searches = reply.searches?.slice(0, mostSearches) ?? []
  return { thinking, searches, text: pieces(), calls, finish, output: Math.min(limit, Math.ceil((length + 2) / 4)) }
}
