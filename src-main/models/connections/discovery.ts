import { z } from 'zod'
import type { MethodResult } from '../../contract/methods.ts'
import type { ConnectionKind } from '../../contract/models.ts'
import { type Http, isLoopback, parseJson, readText } from '../../net/http.ts'
import type { Core } from '../../store/core.ts'
import type { ModelSize } from '../backend.ts'
import { classify, type Failure, networkCause } from '../failures.ts'
import type { Rates } from '../money/cost.ts'
import { ownRoot, typedBaseUrl } from './address.ts'

export interface Endpoint {
  kind: ConnectionKind
  baseUrl: string
  key: string | undefined
}

/** What a few GET requests tell about a server. */
export interface Survey {
  /** A program that runs models itself, as opposed to a provider or a proxy. */
  program: 'Ollama' | 'LM Studio' | 'llama.cpp' | 'vLLM' | undefined
  /** What the server says of each model. The context is the one that it runs with. */
  models: Map<string, ModelSize & { rates?: Rates }>
  /** It answers on Ollama's own API, which a proxy in front of Ollama may not pass on. */
  speaksOllama?: boolean
  /** For a server that runs all its models alike. */
  contextTokens?: number
  sees?: boolean
  /** Its chat template would drop tools without a word. */
  ignoresTools?: boolean
  /** Why there is no list of models. */
  failure?: Failure
}

const LIST_LIMIT = 20_000_000
const size = z.number().positive().optional().catch(undefined)

/** Dollars per token, as text. A router, whose price depends on where it sends the call, lists a negative one. */
const rate = z
  .union([z.number(), z.string().min(1).transform(Number)])
  .pipe(z.number().min(0))
  .transform((usd) => Number((usd * 1e6).toPrecision(12)))
const pricing = z
  .object({ prompt: rate, completion: rate, input_cache_read: rate.optional(), input_cache_write: rate.optional() })
  .transform((listed): Rates => ({
    input: listed.prompt,
    output: listed.completion,
    cached: listed.input_cache_read,
    cacheWrite: listed.input_cache_write,
  }))

const entries = z.array(
  z.object({
    id: z.string(),
    owned_by: z.unknown().optional(),
    max_model_len: size,
    context_length: size,
    context_window: size,
    max_context_length: size,
    max_input_tokens: size,
    max_tokens: size,
    max_completion_tokens: size,
    max_output_tokens: size,
    top_provider: z.object({ context_length: size, max_completion_tokens: size }).optional().catch(undefined),
    pricing: pricing.optional().catch(undefined),
    architecture: z
      .object({ input_modalities: z.array(z.string()) })
      .optional()
      .catch(undefined),
    capabilities: z.object({ vision: z.boolean() }).optional().catch(undefined),
    meta: z.object({ size }).optional().catch(undefined),
  }),
)
const modelList = z.union([z.object({ data: entries }).transform(({ data }) => data), entries])
const googleList = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      inputTokenLimit: size,
      outputTokenLimit: size,
      supportedGenerationMethods: z.array(z.string()).default([]),
    }),
  ),
})
const llamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  modalities: z.object({ vision: z.boolean() }).optional().catch(undefined),
  chat_template_caps: z.object({ supports_tools: z.boolean().optional() }).optional(),
})
const ollamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) })
const ollamaFiles = z.object({ models: z.array(z.object({ name: z.string(), size })) })
const studioList = z.object({
  data: z
    .array(z.object({ id: z.string(), state: z.string(), type: z.string().optional(), loaded_context_length: size }))
    .min(1),
})

const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|moderation|rerank|transcribe|realtime|-image|-audio|^(sora|davinci|babbage)/i

export async function survey(http: Http, endpoint: Endpoint): Promise<Survey> {
  const { kind, baseUrl } = endpoint
  const query = { openai: '', compatible: '', anthropic: '?limit=1000', google: '?pageSize=1000' }[kind]
  // Only a server that someone runs themselves is asked what program it is.
  const selfHosted = kind === 'compatible' && (baseUrl.startsWith('http:') || isLoopback(baseUrl))
  const native = async <Shape>(path: string, shape: z.ZodType<Shape>): Promise<Shape | undefined> =>
    selfHosted ? shape.safeParse((await fetchJson(http, endpoint, ownRoot(baseUrl) + path)).json).data : undefined
  const [{ json, failure }, llama, ollama, studio] = await Promise.all([
    fetchJson(http, endpoint, `${baseUrl}/models${query}`),
    native('/props', llamaProps),
    native('/api/ps', ollamaLoaded),
    native('/api/v0/models', studioList),
  ])
  const files = ollama && (await native('/api/tags', ollamaFiles))

  const listed = modelList.safeParse(json).data ?? []
  const models: Survey['models'] = new Map()
  for (const model of listed) {
    const { top_provider: route } = model
    models.set(model.id, {
      contextTokens:
        model.max_model_len ??
        route?.context_length ??
        model.context_length ??
        model.context_window ??
        model.max_context_length ??
        model.max_input_tokens,
      outputTokens:
        route?.max_completion_tokens ?? model.max_completion_tokens ?? model.max_output_tokens ?? model.max_tokens,
      bytes: model.meta?.size,
      sees: model.architecture?.input_modalities.includes('image') ?? model.capabilities?.vision,
      rates: model.pricing,
    })
  }
  const add = (id: string, known: ModelSize): unknown => models.set(id, { ...models.get(id), ...known })
  for (const model of googleList.safeParse(json).data?.models ?? []) {
    if (!model.supportedGenerationMethods.includes('generateContent')) continue
    add(model.name.replace('models/', ''), {
      contextTokens: model.inputTokenLimit,
      outputTokens: model.outputTokenLimit,
    })
  }
  for (const model of files?.models ?? []) add(model.name, { bytes: model.size })
  for (const model of ollama?.models ?? []) add(model.name, { contextTokens: model.context_length })
  for (const { id, type, loaded_context_length: contextTokens } of studio?.data ?? [])
    add(id, { contextTokens, sees: type ? type === 'vlm' : undefined })
  for (const id of models.keys()) if (NOT_FOR_CHAT.test(id)) models.delete(id)

  const allOwnedBy = (owner: string): boolean => listed.length > 0 && listed.every((model) => model.owned_by === owner)
  const programs = [
    ['llama.cpp', llama ?? allOwnedBy('llamacpp')],
    ['Ollama', ollama],
    ['LM Studio', studio],
    ['vLLM', allOwnedBy('vllm')],
  ] as const
  return {
    program: programs.find(([, found]) => found)?.[0],
    models,
    speaksOllama: files !== undefined,
    contextTokens: llama?.default_generation_settings.n_ctx,
    sees: llama?.modalities?.vision,
    ignoresTools: llama?.chat_template_caps?.supports_tools === false,
    failure,
  }
}

const USUAL_ADDRESSES = '127.0.0.1:11434,127.0.0.1:1234,127.0.0.1:8080'

export async function detectServers(http: Http, env: Core['env']): Promise<MethodResult<'connections.detect'>> {
  const addresses = (env.MUSTER_LOCAL_SERVERS ?? USUAL_ADDRESSES).split(/[\s,]+/).filter(Boolean)
  const found = await Promise.all(
    addresses.map(typedBaseUrl).map(async (baseUrl) => {
      const { program, models } = await survey(http, { kind: 'compatible', baseUrl, key: undefined })
      return program ? [{ name: program, baseUrl, models: [...models.keys()] }] : []
    }),
  )
  return found.flat()
}

/** A GET, or with a `body` a POST. */
export async function fetchJson(
  http: Http,
  endpoint: Endpoint,
  url: string,
  body?: object,
): Promise<{ json?: unknown; failure?: Failure }> {
  try {
    const response = await http.send({
      url,
      headers: body ? jsonHeaders(endpoint) : keyHeaders(endpoint),
      body: body && JSON.stringify(body),
      silenceMs: 5000,
      signal: AbortSignal.timeout(20_000),
    })
    const text = await readText(response, LIST_LIMIT)
    if (response.statusCode === 200) return { json: parseJson(text) }
    return { failure: classify(response.statusCode, text, response.headers) }
  } catch (error) {
    return { failure: { kind: 'unreachable', detail: networkCause(error) } }
  }
}

export function jsonHeaders(endpoint: Endpoint): Record<string, string> {
  return { 'content-type': 'application/json', 'user-agent': 'Muster', ...keyHeaders(endpoint) }
}

function keyHeaders({ kind, key }: Endpoint): Record<string, string> {
  if (!key) return {}
  if (kind === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' }
  return kind === 'google' ? { 'x-goog-api-key': key } : { authorization: `Bearer ${key}` }
}
