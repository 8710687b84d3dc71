import type { LanguageModelV4CallOptions } from '@ai-sdk/provider'
import type { Exchange, Sent } from '../backend.ts'
import { toGrammar } from '../built-in/grammar.ts'
import type { Endpoint } from '../connections/discovery.ts'
import { classify, type Failure } from '../failures.ts'
import type { Http } from '../http.ts'
import { tidyParts, unpackText } from './parts.ts'
import { toPrompt } from './prompt.ts'
import { speakNative } from './providers.ts'
import { type Quirks, sendsSchema } from './quirks.ts'
import { ReplyBuilder } from './reply.ts'
import { type Speak, Transport } from './transport.ts'

interface Route {
  http: Http
  endpoint: Endpoint
  quirks: Quirks
  silenceMs: number
}

/** Loaded on first use, like every provider. */
let speakChat: Speak | undefined

/** One request through its provider. Never rejects. */
export async function sendRequest({ http, endpoint, quirks, silenceMs }: Route, exchange: Exchange): Promise<Sent> {
  const { model, tools } = exchange
  const transport = new Transport(http, exchange.abort, silenceMs)
  const reply = new ReplyBuilder(exchange.onText)
  try {
    const options = {
      prompt: toPrompt(exchange, quirks),
      tools: quirks.plain ? undefined : tools,
      ...(sendsSchema(exchange) && !quirks.noSchema && shapeOf(exchange, quirks)),
      maxOutputTokens: exchange.facts.outputTokens,
      temperature: quirks.noTemperature ? undefined : model.temperature,
      reasoning: quirks.noReasoningEffort ? undefined : model.reasoning,
    }
    const speak = endpoint.kind === 'compatible' ? (speakChat ??= (await import('./chat.ts')).speakChat) : speakNative
    await speak({ endpoint, quirks, model: model.model, options }, transport, reply)
  } catch (error) {
    reply.error ??= error
    transport.response?.destroy()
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
  const failure = transport.failure ?? providerFailure(reply.error, transport)
  // A refusal is free even where it comes inside a stream, as long as the model had not begun.
  const isRefusal = written === 0 && ['rate', 'key', 'quota', 'overflow', 'refused'].includes(failure.kind)
  return { failure, usage, written: transport.billable && !isRefusal ? written : null }
}

function shapeOf({ schema, grammar, isLastTry }: Exchange, quirks: Quirks): Partial<LanguageModelV4CallOptions> {
  if (!(grammar && isLastTry && quirks.takesGrammar)) return { responseFormat: { type: 'json', schema } }
  // A grammar binds from the first token, which leaves no place for thinking.
  const compatible = { grammar: toGrammar(grammar), chat_template_kwargs: { enable_thinking: false } }
  return { providerOptions: { compatible } }
}

function providerFailure(error: unknown, { response }: Transport): Failure {
  if (error === undefined) return { kind: 'dropped', detail: 'it has no end' }
  if (!(error instanceof Error)) return classify(undefined, JSON.stringify(error))
  if (!response) return { kind: 'refused', detail: error.message }
  const { statusCode, responseBody } = error as { statusCode?: number; responseBody?: string }
  return classify(statusCode && statusCode >= 400 ? statusCode : undefined, responseBody ?? error.message)
}
