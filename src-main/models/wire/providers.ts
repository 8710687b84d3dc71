import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider'
import type { Exchange } from '../backend.ts'
import type { Endpoint } from '../discovery.ts'
import type { Quirks } from './quirks.ts'

/** Takes a provider's request in place of the network. */
export type Post = (url: string, headers: Record<string, string>, body: string) => Promise<Response>

let compatible: Promise<typeof import('@ai-sdk/openai-compatible')> | undefined

/** The provider's model for one request. Strict schemas are off throughout, because they forbid optional fields. */
export async function providerModel(
  { kind, baseUrl: baseURL, key }: Endpoint,
  { model: { model }, facts }: Exchange,
  quirks: Quirks,
  post: Post,
): Promise<LanguageModelV4> {
  const via =
    (rewrite: (body: string) => string = (body) => body): typeof fetch =>
    (url, init) =>
      post(url as string, init?.headers as Record<string, string>, rewrite(init?.body as string))
  // Without a key of ours, a provider would take one from the process's environment.
  const settings = { baseURL, apiKey: key ?? 'none', fetch: via() }

  switch (kind) {
    case 'compatible': {
      const { createOpenAICompatible } = await (compatible ??= import('@ai-sdk/openai-compatible'))
      return createOpenAICompatible({
        ...settings,
        apiKey: key,
        name: 'compatible',
        includeUsage: !quirks.noStreamOptions,
        supportsStructuredOutputs: true,
        transformRequestBody: (body) => forChat(body, quirks),
      })(model)
    }
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai')
      return withOptions(createOpenAI(settings)(model), { openai: { store: false, strictJsonSchema: false } })
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic')
      const provider = createAnthropic({ ...settings, fetch: via((body) => forAnthropic(body, facts.outputTokens)) })
      return withOptions(provider(model), { anthropic: { cacheControl: EPHEMERAL } })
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
  response_format?: { json_schema?: { strict: boolean } }
}

function forChat(body: ChatBody, quirks: Quirks): object {
  if (body.response_format?.json_schema) body.response_format.json_schema.strict = false
  return quirks.maxCompletionTokens ? { ...body, max_tokens: undefined, max_completion_tokens: body.max_tokens } : body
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
