import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4StreamPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider'
import { LONGEST_REPETITION } from '../built-in/grammar.ts'
import type { Endpoint } from '../discovery.ts'
import type { Quirks } from './quirks.ts'

/** Takes a provider's request in place of the network. */
export type Post = (url: string, headers: Record<string, string>, body: string) => Promise<Response>

/** A model is costly to make and serves many requests, so each request's `Post` finds its way by its signal. */
const posts = new WeakMap<object, Post>()
const made = new WeakMap<Endpoint, Map<string, Promise<LanguageModelV4>>>()

const fetch: typeof globalThis.fetch = (url, init) => {
  const { signal, headers, body } = init as { signal: object; headers: Record<string, string>; body: string }
  return (posts.get(signal) as Post)(url as string, headers, body)
}

export async function streamFrom(
  { endpoint, quirks, model }: { endpoint: Endpoint; quirks: Quirks; model: string },
  options: LanguageModelV4CallOptions & { maxOutputTokens: number },
  post: Post,
): Promise<ReadableStream<LanguageModelV4StreamPart>> {
  const models = made.get(endpoint) ?? new Map<string, Promise<LanguageModelV4>>()
  const key = `${model} ${quirks.noStreamOptions} ${quirks.maxCompletionTokens}`
  const provider = models.get(key) ?? makeModel(endpoint, model, quirks)
  made.set(endpoint, models.set(key, provider))

  const { signal } = new AbortController()
  posts.set(signal, (url, headers, body) =>
    post(url, headers, endpoint.kind === 'anthropic' ? forAnthropic(body, options.maxOutputTokens) : body),
  )
  return (await (await provider).doStream({ ...options, abortSignal: signal })).stream
}

/** Strict schemas are off throughout, because they forbid optional fields. */
async function makeModel({ kind, baseUrl, key }: Endpoint, model: string, quirks: Quirks): Promise<LanguageModelV4> {
  // Without a key of ours, a provider would take one from the process's environment.
  const settings = { baseURL: baseUrl, apiKey: key ?? 'none', fetch }
  switch (kind) {
    case 'compatible':
      return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        ...settings,
        apiKey: key,
        name: 'compatible',
        includeUsage: !quirks.noStreamOptions,
        supportsStructuredOutputs: true,
        transformRequestBody: (body) => forChat(body, quirks),
      })(model)
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai')
      return withOptions(createOpenAI(settings)(model), { openai: { store: false, strictJsonSchema: false } })
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic')
      return withOptions(createAnthropic(settings)(model), { anthropic: { cacheControl: EPHEMERAL } })
    }
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(settings)(model)
  }
}

async function withOptions(model: LanguageModelV4, providerOptions: SharedV4ProviderOptions): Promise<LanguageModelV4> {
  const { defaultSettingsMiddleware, wrapLanguageModel } = await import('ai')
  return wrapLanguageModel({ model, middleware: defaultSettingsMiddleware({ settings: { providerOptions } }) })
}

interface ChatBody {
  max_tokens?: number
  tools?: { function: { parameters: object } }[]
  response_format?: { json_schema?: { strict: boolean; schema: object } }
}

function forChat(body: ChatBody, quirks: Quirks): object {
  const format = body.response_format?.json_schema
  if (format) Object.assign(format, { strict: false, schema: withoutLargeBounds(format.schema) })
  for (const tool of body.tools ?? []) tool.function.parameters = withoutLargeBounds(tool.function.parameters)
  return quirks.maxCompletionTokens ? { ...body, max_tokens: undefined, max_completion_tokens: body.max_tokens } : body
}

const loosened = new WeakMap<object, object>()

/** One such bound makes llama.cpp drop its whole grammar, without a word, and calls then come out malformed. */
function withoutLargeBounds(schema: object): object {
  const drop = (key: string, value: unknown): unknown =>
    /^max(Length|Items)$/.test(key) && typeof value === 'number' && value > LONGEST_REPETITION ? undefined : value
  const result = loosened.get(schema) ?? (JSON.parse(JSON.stringify(schema, drop)) as object)
  loosened.set(schema, result)
  return result
}

const EPHEMERAL = { type: 'ephemeral' }
const LEAST_THINKING = 1024

interface AnthropicBody {
  max_tokens: number
  thinking?: { budget_tokens?: number }
  system?: { cache_control?: object }[]
}

function forAnthropic(text: string, outputLimit: number): string {
  const body = JSON.parse(text) as AnthropicBody
  // The request's own mark caches a job's turns. This one lets other jobs share the tools and the system prompt.
  for (const block of body.system?.slice(-1) ?? []) block.cache_control = EPHEMERAL
  // The provider adds the thinking budget on top of the limit, which would pass what was reserved.
  body.max_tokens = Math.min(body.max_tokens, outputLimit)
  if (body.thinking?.budget_tokens) {
    body.thinking.budget_tokens = Math.min(body.thinking.budget_tokens, Math.floor(body.max_tokens / 2))
    if (body.thinking.budget_tokens < LEAST_THINKING) delete body.thinking
  }
  return JSON.stringify(body)
}
