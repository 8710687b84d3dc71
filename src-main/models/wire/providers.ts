import type { IncomingMessage } from 'node:http'
import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider'
import type { Endpoint } from '../connections/discovery.ts'
import { EPHEMERAL, type MarkedMessage, markShared } from './cache-marks.ts'
import { follow, type Speak, type Transport } from './transport.ts'

/** Takes a provider's request in place of the network. */
type Post = (url: string, headers: Record<string, string>, body: string) => Promise<Response>

/** A model is costly to make and serves many requests, so each request's `Post` finds its way by its signal. */
const posts = new WeakMap<object, Post>()
const made = new WeakMap<Endpoint, Map<string, Promise<LanguageModelV4>>>()

const fetch: typeof globalThis.fetch = (url, init) => {
  const { signal, headers, body } = init as { signal: object; headers: Record<string, string>; body: string }
  return (posts.get(signal) as Post)(url as string, headers, body)
}

/** The APIs of OpenAI, Anthropic and Google, whose providers read the stream themselves. */
export const speakNative: Speak = async ({ endpoint, model, options, shared }, transport, reply) => {
  const models = made.get(endpoint) ?? new Map<string, Promise<LanguageModelV4>>()
  const provider = models.get(model) ?? makeModel(endpoint, model)
  made.set(endpoint, models.set(model, provider))

  const { signal } = new AbortController()
  posts.set(signal, async (url, headers, body) => {
    const sent = endpoint.kind === 'anthropic' ? forAnthropic(body, options.maxOutputTokens, shared) : body
    return new Response(relay(await transport.post(url, headers, sent), transport))
  })
  const reader = (await (await provider).doStream({ ...options, abortSignal: signal })).stream.getReader()
  for (let next = await reader.read(); !next.done; next = await reader.read()) reply.addStreamed(next.value)
}

/** The response as the provider reads it. It always ends cleanly: what went wrong is left in `transport`. */
function relay(response: IncomingMessage, transport: Transport): ReadableStream<Uint8Array> {
  let cancelled = false
  return new ReadableStream({
    start(controller) {
      void follow(response, (text) => {
        if (!cancelled) controller.enqueue(Buffer.from(text))
        return cancelled
      }).then((cause) => {
        if (cancelled) return
        if (cause) transport.failure = { kind: 'dropped', detail: cause }
        controller.close()
      })
    },
    cancel() {
      cancelled = true
      response.destroy()
    },
  })
}

/** Strict schemas are off throughout, because they forbid optional fields. */
async function makeModel({ kind, baseUrl, key }: Endpoint, model: string): Promise<LanguageModelV4> {
  // Without a key of ours, a provider would take one from the process's environment.
  const settings = { baseURL: baseUrl, apiKey: key ?? 'none', fetch }
  if (kind === 'google') return (await import('@ai-sdk/google')).createGoogle(settings)(model)
  if (kind === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic')
    return withOptions(createAnthropic(settings)(model), { anthropic: { cacheControl: EPHEMERAL } })
  }
  const { createOpenAI } = await import('@ai-sdk/openai')
  return withOptions(createOpenAI(settings)(model), { openai: { store: false, strictJsonSchema: false } })
}

async function withOptions(model: LanguageModelV4, providerOptions: SharedV4ProviderOptions): Promise<LanguageModelV4> {
  const { defaultSettingsMiddleware, wrapLanguageModel } = await import('ai')
  return wrapLanguageModel({ model, middleware: defaultSettingsMiddleware({ settings: { providerOptions } }) })
}

const LEAST_THINKING = 1024

interface AnthropicBody {
  messages: MarkedMessage[]
  max_tokens: number
  thinking?: { budget_tokens?: number }
  system?: { cache_control?: object }[]
}

function forAnthropic(text: string, outputLimit: number, shared: string | undefined): string {
  const body = JSON.parse(text) as AnthropicBody
  // The request's own mark caches a job's turns. This one lets other jobs share the tools and the system prompt.
  for (const block of body.system?.slice(-1) ?? []) block.cache_control = EPHEMERAL
  markShared(body.messages, shared)
  // The provider adds the thinking budget on top of the limit, which would pass what was reserved.
  body.max_tokens = Math.min(body.max_tokens, outputLimit)
  if (body.thinking?.budget_tokens) {
    body.thinking.budget_tokens = Math.min(body.thinking.budget_tokens, Math.floor(body.max_tokens / 2))
    if (body.thinking.budget_tokens < LEAST_THINKING) delete body.thinking
  }
  return JSON.stringify(body)
}
