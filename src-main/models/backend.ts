import type { Connection, ModelChoice, ModelInfo } from '../contract/models.ts'
import type { Failure } from './failures.ts'
import type { PromptSize, Tariff, Usage } from './money/cost.ts'
import type { Throttle } from './throttle.ts'
import type { ModelLimits, ModelReply, ModelRequest } from './types.ts'

export interface ModelFacts extends ModelLimits {
  /** Null where the price is unknown. */
  tariff: Tariff | null
  /** Runs on this computer. */
  local: boolean
  /** How many calls it takes at once. */
  slots: number
}

export type Exchange = Omit<ModelRequest, 'payer' | 'pause' | 'mayStart' | 'record' | 'onRetry'> & {
  facts: ModelFacts
  size: PromptSize
}

/** What came of one request. */
export type Sent = {
  usage: Usage | null
  /** The bytes that the model wrote, or null if the server certainly billed nothing. */
  written: number | null
} & (
  | { reply: Omit<ModelReply, 'inputTokens'>; failure?: undefined }
  /** `adapted`: the backend has learnt what the server objects to, so the same call can succeed now. */
  | { reply?: undefined; failure: Failure; adapted?: boolean }
)

/** Where a connection's requests go: a server, or the built-in model. */
export interface Backend {
  throttle: Throttle
  describe: () => Promise<Connection>
  list: () => Promise<ModelInfo[]>
  /** Never rejects. */
  facts: (model: ModelChoice) => Promise<ModelFacts>
  /** One request, with no retry. Never rejects. */
  send: (exchange: Exchange) => Promise<Sent>
  /** A sentence that is safe to store and show. */
  explain: (failure: Failure) => string
}

export const UNKNOWN_CONTEXT = 128_000
const DEFAULT_OUTPUT = 8192

export const FREE: Tariff = () => ({ input: 0, output: 0 })

export function limitsFor(model: ModelChoice, contextTokens: number): ModelLimits {
  const share = Math.floor(contextTokens / (model.maxOutputTokens ? 2 : 4))
  return { contextTokens, outputTokens: Math.min(model.maxOutputTokens ?? DEFAULT_OUTPUT, share) }
}
