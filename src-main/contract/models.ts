import { z } from 'zod'
import { id, method } from './method.ts'

const usdPerMillion = z.number().min(0).max(100_000)
export const price = z.strictObject({ input: usdPerMillion, output: usdPerMillion, cached: usdPerMillion.optional() })
export type Price = z.infer<typeof price>

/** A model and its options, as a project or a chat stores them. */
export const modelChoice = z.strictObject({
  /** A saved connection, or `env:<base URL>` for the one that the environment or `--base-url` names. */
  connectionId: id,
  model: z.string().min(1).max(500),
  /** The user's own price. Once stored, it applies wherever this connection's model is used. */
  price: price.optional(),
  maxOutputTokens: z.int().min(16).max(1_000_000).optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: z.enum(['none', 'low', 'medium', 'high']).optional(),
})
export type ModelChoice = z.infer<typeof modelChoice>

const modelId = modelChoice.pick({ connectionId: true, model: true })
export type ModelId = z.infer<typeof modelId>

export const isSameModel = (a: ModelId, b: ModelId | null | undefined): boolean =>
  a.connectionId === b?.connectionId && a.model === b.model

/** `listed` is by the server or the catalogue. An `estimate` is a high rate that stands in for an unknown price. */
export type PriceSource = 'user' | 'free' | 'listed' | 'estimate'

/** The connection of the built-in model. Its models are the paths of GGUF files. */
export const BUILT_IN = 'built-in'

/** A model's name as people should see it: for the built-in model, its file's. */
export const modelName = (model: string): string => /([^\\/]+)\.gguf$/i.exec(model)?.[1] ?? model

const connectionKind = z.enum(['openai', 'anthropic', 'google', 'compatible'])
export type ConnectionKind = z.infer<typeof connectionKind>

export interface Connection {
  id: string
  kind: ConnectionKind | typeof BUILT_IN
  name: string
  baseUrl: string
  hasKey: boolean
  /** Marked free by the user, or a recognised local server. */
  free: boolean
  /** Runs on this computer. */
  local: boolean
  /** Comes from the environment, so it cannot be edited. */
  fromEnvironment: boolean
}

export interface ModelInfo {
  id: string
  /** To show in place of the id. */
  name?: string
  price: Price | null
  contextTokens: number | null
}

export interface Probe {
  ok: boolean
  detail: string
}

export interface Spend {
  /** Null while a call that 0.1.0 made has no known price. */
  costUsd: number | null
  /** Part of it is an estimate, because a price is unknown, a server sent no usage or a call was cut off. */
  estimated: boolean
  calls: number
  inputTokens: number
  cachedTokens: number
  outputTokens: number
}

export interface ModelFile {
  path: string
  bytes: number
  /** Muster fetched it, so removing it deletes it. */
  downloaded: boolean
}

export interface RecommendedModel {
  id: string
  name: string
  note: string
  /** Roughly: the exact size is asked for only when the download starts. */
  bytes: number
  /** The memory that a computer should have for it. */
  memoryGb: number
  /** The largest that suits this computer. */
  best: boolean
  /** Where it is, or will be. */
  path: string
  partialBytes: number
  downloading: boolean
}

const path = z.string().trim().min(1).max(500)

export const builtInMethods = {
  'builtIn.get': method({}).returns<{ memoryGb: number; recommended: RecommendedModel[]; files: ModelFile[] }>(),
  /** Starts or resumes a download and waits for it, with `progress` events for `download:<id>`. Null if it is paused. */
  'builtIn.download': method({ id }).returns<ModelChoice | null>(),
  'builtIn.pause': method({ id }).returns(),
  /** Offers a GGUF file of the user's, which stays where it is. */
  'builtIn.add': method({ path }).returns<ModelChoice>(),
  /** Deletes a download, finished or not. A file of the user's is only forgotten. */
  'builtIn.remove': method({ path }).returns(),
}

export const modelMethods = {
  ...builtInMethods,
  'connections.list': method({}).returns<{ connections: Connection[]; keyStorage: 'keychain' | 'file' }>(),
  /** Creates a connection, or changes the one with `id`. An omitted key stays as it is, and an empty one is removed. */
  'connections.save': method({
    id: id.optional(),
    kind: connectionKind,
    name: z.string().trim().max(120).optional(),
    baseUrl: z.string().trim().max(2000).optional(),
    apiKey: z.string().trim().max(4000).optional(),
    free: z.boolean().optional(),
  }).returns<Connection>(),
  'connections.remove': method({ id }).returns(),
  /** Looks for Ollama, LM Studio and llama.cpp on their usual ports. */
  'connections.detect': method({}).returns<{ name: string; baseUrl: string; models: string[] }[]>(),
  'models.list': method({ connectionId: id }).returns<ModelInfo[]>(),
  'models.price': method(modelId.shape).returns<{ price: Price; source: PriceSource }>(),
  /** Null removes the user's own price. Calls that were counted at an estimate are counted again. */
  'models.setPrice': method({ ...modelId.shape, price: price.nullable() }).returns(),
  'models.test': method({ model: modelChoice }).returns<{ toolCall: Probe; json: Probe; context: Probe }>(),
  'spend.get': method({ projectId: id }).returns<{
    total: Spend
    byTask: (Spend & { taskKey: string | null })[]
    byAgent: (Spend & { agentId: string | null })[]
    byModel: (Spend & { model: string })[]
  }>(),
}
