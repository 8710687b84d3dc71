import type { LanguageModelV4CallOptions } from '@ai-sdk/provider'
import type { Http } from '../../net/http.ts'
import type { Exchange, Sent } from '../backend.ts'
import { toGrammar } from '../built-in/grammar.ts'
import type { Endpoint } from '../connections/discovery.ts'
import { classify, type Failure } from '../failures.ts'
import { bindsThinking, bindThinking, withoutStaleThinking } from './bound-thinking.ts'
import { speakOllama } from './ollama.ts'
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

const NO_THINKING = { chat_template_kwargs: { enable_thinking: false } }

/** How each provider is told to offer its own search, for one use. */
const ONE_SEARCH: Partial<Record<Endpoint['kind'], Partial<LanguageModelV4CallOptions>>> = {
  openai: {
    tools: [{ type: 'provider', id: 'openai.web_search', name: 'web_search', args: {} }],
    // OpenAI refuses a search at the lowest effort, and a higher one would use up the short reply.
    reasoning: 'low',
    providerOptions: { openai: { maxToolCalls: 1 } },
  },
  anthropic: {
    tools: [{ type: 'provider', id: 'anthropic.web_search_20250305', name: 'web_search', args: { maxUses: 1 } }],
  },
}

/** Loaded on first use, like every provider. */
let speakChat: Speak | undefined

/** One request through its provider. Never rejects. */
export async function sendRequest({ http, endpoint, quirks, silenceMs }: Route, exchange: Exchange): Promise<Sent> {
  const { model, tools } = exchange
  const transport = new Transport(http, exchange.abort, silenceMs)
  const reply = new ReplyBuilder(exchange.onText, exchange.onBegin)
  const bound = bindsThinking(model.model) ? withoutStaleThinking(exchange) : undefined
  try {
    const options = callOptions({ ...exchange, ...bound }, endpoint, quirks)
    const speak = await speakerFor(endpoint, quirks)
    await speak({ endpoint, quirks, model: model.model, options, shared: exchange.shared }, transport, reply)
  } catch (error) {
    reply.error ??= error
    transport.response?.destroy()
  }

  const { finish, written, searches } = reply
  const usage = reply.usage && exchange.searches ? { ...reply.usage, searches } : reply.usage
  // A reply that has its end is whole, whatever became of the connection afterwards.
  if (finish && reply.error === undefined) {
    const tidied = tidyParts(reply.parts, finish === 'stop')
    const parts = endpoint.kind === 'compatible' ? unpackText(tidied, tools) : tidied
    const found = exchange.searches && { sources: reply.sources }
    return {
      reply: { parts: bound ? bindThinking(parts, bound.fingerprint) : parts, finish, ...found },
      usage,
      written,
    }
  }
  const failure = transport.failure ?? providerFailure(reply.error, transport)
  // Google reports a call that the limit cut off as one that it cannot read.
  if (failure.kind === 'malformed' && (usage?.output ?? 0) >= exchange.outputLimit * 0.95) {
    return { reply: { parts: [], finish: 'length' }, usage, written }
  }
  // A refusal is free even where it comes inside a stream, as long as the model had not begun.
  const isRefusal = written + searches === 0 && ['rate', 'key', 'quota', 'overflow', 'refused'].includes(failure.kind)
  return { failure, usage, written: transport.billable && !isRefusal ? written : null }
}

async function speakerFor({ kind }: Endpoint, quirks: Quirks): Promise<Speak> {
  if (kind !== 'compatible') return speakNative
  return quirks.ollama ? speakOllama : (speakChat ??= (await import('./chat.ts')).speakChat)
}

function callOptions(exchange: Exchange, { kind }: Endpoint, quirks: Quirks): Parameters<Speak>[0]['options'] {
  const { temperature, reasoning } = exchange.model
  // A small model thinks at length, slowly and to little effect, so it does so only when asked to.
  const skipsThinking = exchange.facts.isSmall && reasoning === undefined
  return {
    prompt: toPrompt(exchange, quirks, kind !== 'compatible'),
    tools: quirks.plain ? undefined : exchange.tools,
    maxOutputTokens: exchange.outputLimit,
    temperature: quirks.noTemperature ? undefined : temperature,
    reasoning: quirks.noReasoningEffort ? undefined : reasoning,
    ...(skipsThinking && quirks.ollama && { reasoning: 'none' }),
    ...(skipsThinking && quirks.takesGrammar && { providerOptions: { compatible: NO_THINKING } }),
    ...(sendsSchema(exchange) && !quirks.noSchema && shapeOf(exchange, quirks)),
    ...(exchange.searches && ONE_SEARCH[kind]),
  }
}

function shapeOf({ schema, grammar }: Exchange, quirks: Quirks): Partial<LanguageModelV4CallOptions> {
  // A grammar binds from the first token, which leaves no place for thinking.
  if (grammar && quirks.takesGrammar)
    return { providerOptions: { compatible: { grammar: toGrammar(grammar), ...NO_THINKING } } }
  return { responseFormat: { type: 'json', schema: (quirks.ollama && grammar) ?? schema } }
}

function providerFailure(error: unknown, { response }: Transport): Failure {
  if (error === undefined) return { kind: 'dropped', detail: 'it has no end' }
  if (!(error instanceof Error)) return classify(undefined, JSON.stringify(error))
  if (!response) return { kind: 'refused', detail: error.message }
  const { statusCode, responseBody } = error as { statusCode?: number; responseBody?: string }
  return classify(statusCode && statusCode >= 400 ? statusCode : undefined, responseBody ?? error.message)
}
