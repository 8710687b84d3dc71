import type { JSONSchema7, LanguageModelV4FunctionTool, SharedV4ProviderMetadata } from '@ai-sdk/provider'
import type { ModelChoice, ModelId, Price } from '../contract/models.ts'
import type { Settings } from '../contract/settings.ts'
import type { Patience } from './retry.ts'

/** `meta` is what the provider needs sent back, such as a thought signature. Parts are stored as JSON. */
export type ReplyPart = { meta?: SharedV4ProviderMetadata } & (
  | { type: 'text' | 'reasoning'; text: string }
  /** `input` is the parsed arguments, or the raw string where they could not be repaired. */
  | { type: 'call'; id: string; name: string; input: unknown }
)

/** A picture at the size that models use. */
export interface Picture {
  /** What it shows, such as "page 3 of inputs/q3.pdf". */
  label: string
  mediaType: string
  width: number
  height: number
  base64: string
}

/** Whether a model takes pictures. It is `unknown` until its server has said so, or has been sent one. */
export type Sight = 'sees' | 'blind' | 'unknown'

export type Message<Shown = Picture> =
  | { role: 'user'; text: string; pictures?: Shown[] }
  | { role: 'assistant'; parts: ReplyPart[] }
  | { role: 'tool'; id: string; name: string; text: string; failed: boolean; pictures?: Shown[] }

/** A page that the provider's search has returned. No model wrote its address. */
export interface Source {
  url: string
  title?: string
}

export interface ModelReply {
  parts: ReplyPart[]
  /** Set on the reply to a request that `searches`. */
  sources?: Source[]
  /** `length` and `filtered` replies are incomplete. */
  finish: 'stop' | 'length' | 'filtered'
  /** As the server reported them. */
  inputTokens: number | null
  /** Set on a reply that was cut off, if a later call can have a higher output limit: the limit that this one had. */
  outgrew?: number
}

export interface ModelRequest {
  /** Whose ledger row it is. */
  payer: { projectId: string; jobId: number; taskKey: string | null; agentId: string | null }
  model: ModelChoice
  system: string
  messages: Message[]
  tools: LanguageModelV4FunctionTool[]
  /** Lets the provider run its own web search once, in place of `tools`. */
  searches?: boolean
  /** Asks for a JSON reply of this shape where the server can hold it to one. The caller still validates. */
  schema?: JSONSchema7
  /** A narrower shape for a small model, with tuples and patterns that providers refuse. */
  grammar?: JSONSchema7
  /** The start of the first message, where other jobs may have the same. The provider is helped to cache it. */
  shared?: string
  /** The first `messages` of them were sent before and counted as `tokens`, which tightens the reservation. */
  counted?: { messages: number; tokens: number }
  /** Set after a reply was cut off. The call gets all the output that it can, and is `short` below this many tokens. */
  leastOutput?: number
  /** Aborts the request, and any wait before it. */
  abort: AbortSignal
  /** Ends any wait, but lets a request in flight finish. */
  pause: AbortSignal
  /** Runs in the transaction that reserves each request. On false, nothing is sent and the outcome is `stopped`. */
  mayStart: () => boolean
  /** Runs in the transaction that settles the call, so that a reply is never paid for without being kept. */
  record: (reply: ModelReply) => void
  /** `offset` is where the text goes in the reply. It returns to 0 when a request is retried. */
  onText: (text: string, offset: number) => void
  /** Asked in an outage: whether to wait it out, or to give up at once. Without it, a few retries are made. */
  retries?: () => 'long' | 'none'
  /** Hears when the call begins to wait, for its turn or for another try, and when that wait is over. */
  onWait?: (isWaiting: boolean) => void
  /** A sentence for the trace. */
  onRetry: (reason: string, waitMs: number) => void
}

export type CallOutcome =
  | { kind: 'replied' }
  /** The prompt does not fit, or the server cut it silently. `contextTokens` is the real size, if the server told. */
  | { kind: 'overflow'; contextTokens: number | null }
  /** The call's worst case passes the budget or the token cap by `by`, with nothing in flight. `estimate` is set where the price is unknown. */
  | { kind: 'short'; of: 'usd' | 'tokens'; by: number; estimate?: { model: ModelId; price: Price } }
  /** A bad key, a spent quota or a server that stays away. `retryFrom` is the time from which a free retry may work. */
  | { kind: 'unavailable'; message: string; retryFrom?: number }
  /** The request itself was refused, so sending it again is pointless. */
  | { kind: 'refused'; message: string }
  | { kind: 'stopped' }

export interface ModelLimits {
  /** What the server really runs, or 128,000 where that is unknown. */
  contextTokens: number
  /** The part of the context that a prompt must leave free for the reply. */
  outputTokens: number
  /** Its weights are known to take under 5 GB. */
  isSmall: boolean
  sight: Sight
}

export interface Models {
  /** One reply: reserves, sends, retries and settles. Failures are values; only the store throws. */
  call: (request: ModelRequest) => Promise<CallOutcome>
  /** Never rejects, and is cached. It follows what an `overflow` has taught. */
  limits: (model: ModelChoice) => Promise<ModelLimits>
  /** Null where it is unknown. */
  price: (model: ModelChoice) => Promise<Price | null>
  patience: Patience
  /** Stores the replies that found the disk full. Throws while it still is. */
  storeReplies: () => void
  /** Throws `forbidden` unless the model runs on this computer. */
  assertLocal: (model: ModelChoice) => Promise<void>
  /** The stored settings under the environment's model, price and budget. Throws `invalid` on a bad variable. */
  settings: () => Settings
}
