import type { Connection, ModelChoice, ModelInfo, PriceSource } from '../contract/models.ts'
import type { Failure } from './failures.ts'
import { LONG_OUTPUT } from './money/allowance.ts'
import type { PromptSize, Tariff, Usage } from './money/cost.ts'
import { MOST_PICTURES, sightOf } from './pictures.ts'
import type { SearchTerms } from './search.ts'
import type { Throttle } from './throttle.ts'
import type { ModelLimits, ModelReply, ModelRequest } from './types.ts'

export interface ModelFacts extends ModelLimits {
  /** The longest reply that the model can write, or that the user allows. */
  maxOutputTokens: number
  /** How many pictures one request may hold. */
  mostPictures: number
  /** How to give the model a larger context, as a sentence. */
  contextAdvice?: string
  tariff: Tariff
  priceSource: PriceSource
  /** Set if its provider has a web search. */
  search?: SearchTerms
  /** Runs on this computer. */
  local: boolean
  /** How many calls it takes at once. */
  slots: number
}

export type Exchange = Omit<ModelRequest, 'payer' | 'pause' | 'mayStart' | 'record' | 'onRetry'> & {
  facts: ModelFacts
  size: PromptSize
  /** The limit to send, which the budget has reserved. */
  outputLimit: number
  /** Called when the model begins to write, by which time it has read the prompt. */
  onBegin?: () => void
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
/** In less, an agent's instructions and tools leave too little room for its files and its reply. */
export const WORKING_CONTEXT = 8192
const SMALL_WEIGHTS = 5e9

export const FREE: Tariff = () => ({ input: 0, output: 0 })

/** What is known of a model. `bytes` is that of its weights. */
export interface ModelSize {
  contextTokens?: number
  outputTokens?: number
  bytes?: number
  sees?: boolean
}

export function limitsFor(
  model: ModelChoice,
  { contextTokens = UNKNOWN_CONTEXT, outputTokens, bytes = Infinity, sees }: ModelSize,
): ModelLimits & Pick<ModelFacts, 'maxOutputTokens' | 'mostPictures'> {
  const maxOutputTokens = Math.min(model.maxOutputTokens ?? outputTokens ?? LONG_OUTPUT, outputTokens ?? Infinity)
  const share = model.maxOutputTokens ? contextTokens / 2 : Math.min(contextTokens / 4, LONG_OUTPUT)
  return {
    contextTokens,
    outputTokens: Math.min(maxOutputTokens, Math.floor(share)),
    maxOutputTokens,
    isSmall: bytes < SMALL_WEIGHTS,
    sight: sightOf(model.model, sees),
    mostPictures: sees === false ? 0 : MOST_PICTURES,
  }
}

/** The longest reply that the model allows after a prompt of `inputTokens`. Servers refuse a limit past the context. */
export function roomForOutput(facts: ModelFacts, inputTokens: number): number {
  return Math.min(facts.maxOutputTokens, Math.max(facts.outputTokens, facts.contextTokens - inputTokens))
}
