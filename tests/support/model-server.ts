import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { onLoopback } from './loopback.ts'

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
  /** How many replies the conversation holds already. */
  turn: number
}

export interface Scripted {
  text?: string
  calls?: { name: string; input: unknown }[]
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

type Tokens = { input: number; output: number }
export type Script = (call: ModelCall) => string | Scripted | Promise<string | Scripted>

export const PASSED = JSON.stringify({ verdict: 'passed', outputs: [] })
export const modelEnv = (url: string) => ({ OPENAI_BASE_URL: url, MUSTER_MODEL: 'scripted', MUSTER_PRICE: '1,2' })
export const useTool = (name: string, input: unknown): Scripted => ({ calls: [{ name, input }] })

/** A loopback server that speaks chat completions. `routes` adds JSON answers to GET requests, by path. */
export async function startModelServer(script: Script, routes: Record<string, unknown> = {}) {
  const calls: ModelCall[] = []
  const billed = { input: 0, output: 0 }
  const pages: Record<string, unknown> = { '/v1/models': { data: [{ id: 'scripted' }] }, ...routes }

  const server = createServer((request, response) => {
    if (request.method === 'POST' && request.url === '/v1/chat/completions') {
      json(request)
        .then(async (body) => {
          const call = describe(body, request.headers)
          calls.push(call)
          const reply = await script(call)
          await respond(response, call, typeof reply === 'string' ? { text: reply } : reply, billed)
        })
        .catch((error) => {
          if (request.complete) console.error('The script threw:', error)
          response.destroy()
        })
      return
    }
    const page = pages[request.url ?? '']
    response.writeHead(page ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(page ?? {}))
  })
  const origin = await onLoopback(server)

  return {
    url: `${origin}/v1`,
    calls,
    billed,
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}

function describe(body: any, headers: IncomingHttpHeaders): ModelCall {
  const textOf = ({ content }: any): string =>
    Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '')
  const texts = (role: string): string[] => body.messages.filter((m: any) => m.role === role).map(textOf)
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
    last: textOf(body.messages.at(-1)),
    results: texts('tool'),
    tools: (body.tools ?? []).map((tool: any) => tool.function.name),
    turn: texts('assistant').length,
  }
}

async function respond(response: ServerResponse, call: ModelCall, reply: Scripted, billed: Tokens) {
  if (reply.delayMs) await sleep(reply.delayMs)
  if (reply.raw) return reply.raw(response)
  const { text = '', calls = [] } = reply
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
    return void response.end(JSON.stringify({ error: { message: text } }))
  }

  const send = (chunk: object) =>
    response.write(`data: ${JSON.stringify({ id: 'c', created: 1, model: call.body.model, ...chunk })}\n\n`)
  const delta = (delta: object, finish: string | null = null) =>
    send({ choices: [{ index: 0, delta, finish_reason: finish }] })
  const usage = reply.usage ?? {
    input: Math.ceil(JSON.stringify([call.body.messages, call.body.tools]).length / 4),
    output: Math.ceil((text.length + JSON.stringify(calls).length) / 4),
  }
  billed.input += usage.input
  billed.output += usage.output

  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers })
  delta({ role: 'assistant', content: '' })
  const size = Math.ceil(text.length / (reply.chunks ?? 3))
  for (let at = 0; at < text.length && !response.destroyed; at += size) {
    delta({ content: text.slice(at, at + size) })
    if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs)
  }
  for (const [index, { name, input }] of calls.entries()) {
    const id = `call_${call.turn}_${index}`
    delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: JSON.stringify(input) } }] })
  }
  delta({}, reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'))
  if (reply.usage !== null) {
    const details = { cached_tokens: usage.cached ?? 0 }
    send({
      choices: [],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output, prompt_tokens_details: details },
    })
  }
  response.end('data: [DONE]\n\n')
}
