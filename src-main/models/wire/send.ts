import type { IncomingMessage } from 'node:http'
import type { Exchange, Sent } from '../backend.ts'
import type { Endpoint } from '../discovery.ts'
import { classify, type Failure, networkCause } from '../failures.ts'
import { type Http, readText } from '../http.ts'
import { ChatStream } from './chat-stream.ts'
import { tidyParts, unpackText } from './parts.ts'
import { toPrompt } from './prompt.ts'
import { type Post, streamFrom } from './providers.ts'
import { type Quirks, sendsSchema } from './quirks.ts'
import { ReplyBuilder } from './reply.ts'

interface Route {
  http: Http
  endpoint: Endpoint
  quirks: Quirks
  silenceMs: number
}

/** What the transport saw, which the provider's errors would blur. */
interface Wire {
  /** The server has the request and has not refused it. */
  billable: boolean
  failure?: Failure
  response?: IncomingMessage
}

const ERROR_LIMIT = 64_000
/** Far more than any output limit allows, so only a server that never stops reaches it. */
const STREAM_LIMIT = 256_000_000

/** One request through its provider. Never rejects. */
export async function sendRequest(route: Route, exchange: Exchange): Promise<Sent> {
  const { endpoint, quirks } = route
  const { model, tools, schema } = exchange
  const wire: Wire = { billable: false }
  const reply = new ReplyBuilder(exchange.onText)
  try {
    const options = {
      prompt: toPrompt(exchange, quirks),
      tools: quirks.plain ? undefined : tools,
      responseFormat: sendsSchema(exchange) && !quirks.noSchema ? ({ type: 'json', schema } as const) : undefined,
      maxOutputTokens: exchange.facts.outputTokens,
      temperature: quirks.noTemperature ? undefined : model.temperature,
      reasoning: quirks.noReasoningEffort ? undefined : model.reasoning,
    }
    const stream = await streamFrom(
      { endpoint, quirks, model: model.model },
      options,
      poster(route, exchange.abort, wire),
    )
    const reader = stream.getReader()
    for (let next = await reader.read(); !next.done; next = await reader.read()) reply.add(next.value)
  } catch (error) {
    reply.error ??= error
    wire.response?.destroy()
  }

  const { finish, usage, written } = reply
  // A reply that has its end is whole, whatever became of the connection afterwards.
  if (finish && reply.error === undefined) {
    const parts = tidyParts(reply.parts, finish === 'stop')
    return {
      reply: {
        parts: endpoint.kind === 'compatible' ? unpackText(parts, finish === 'stop' ? tools : []) : parts,
        finish,
      },
      usage,
      written,
    }
  }
  const failure = wire.failure ?? providerFailure(reply.error, wire)
  // A refusal is free even where it comes inside a stream, as long as the model had not begun.
  const isRefusal = written === 0 && ['rate', 'key', 'quota', 'overflow', 'refused'].includes(failure.kind)
  return { failure, usage, written: wire.billable && !isRefusal ? written : null }
}

function providerFailure(error: unknown, { response }: Wire): Failure {
  if (error === undefined) return { kind: 'dropped', detail: 'it has no end' }
  if (!(error instanceof Error)) return classify(undefined, JSON.stringify(error))
  if (!response) return { kind: 'refused', detail: error.message }
  const { statusCode, responseBody } = error as { statusCode?: number; responseBody?: string }
  return classify(statusCode && statusCode >= 400 ? statusCode : undefined, responseBody ?? error.message)
}

function poster({ http, endpoint, silenceMs }: Route, signal: AbortSignal, wire: Wire): Post {
  return async (url, headers, body) => {
    const onSent = (): void => void (wire.billable = !wire.response || wire.billable)
    try {
      wire.response = await http.send({ url, headers, body, signal, silenceMs, onSent })
    } catch (error) {
      wire.failure = { kind: wire.billable ? 'dropped' : 'unreachable', detail: networkCause(error) }
      throw error
    }
    const { response } = wire
    const status = response.statusCode ?? 0
    wire.billable = status < 300
    if (wire.billable) return new Response(relay(response, wire, endpoint.kind === 'compatible'))
    wire.failure = classify(status, await readText(response, ERROR_LIMIT).catch(() => ''), response.headers)
    throw new Error(wire.failure.kind)
  }
}

/** The response as the provider reads it. It always ends cleanly: what went wrong is left in `wire`. */
function relay(response: IncomingMessage, wire: Wire, isChat: boolean): ReadableStream<Uint8Array> {
  const chat = isChat ? new ChatStream() : undefined
  let open = true
  let length = 0
  return new ReadableStream({
    start(controller) {
      const pass = (text = ''): void => (text ? controller.enqueue(Buffer.from(text)) : undefined)
      const end = (cause?: string): void => {
        if (!open) return
        open = false
        pass(chat?.end(cause))
        wire.failure = chat ? chat.failure : cause ? { kind: 'dropped', detail: cause } : undefined
        controller.close()
      }
      const read = (): void => {
        for (let text; (text = response.read() as string | null) !== null && open;) {
          if ((length += text.length) > STREAM_LIMIT) throw new Error('it does not end')
          pass(chat ? chat.read(text) : text)
        }
        if (!chat?.done) return
        end()
        // A server may hold the connection open after its last word.
        if (!response.complete) setTimeout(() => response.complete || response.destroy(), 1000).unref()
      }
      response
        .setEncoding('utf8')
        .on('readable', () => {
          try {
            read()
          } catch (error) {
            response.destroy(error as Error)
          }
        })
        .on('end', end)
        .on('error', (error) => end(networkCause(error)))
    },
    cancel() {
      open = false
      response.destroy()
    },
  })
}
