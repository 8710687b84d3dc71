import type { Generated } from 'kysely'
import type { ConnectionKind, ModelId } from '../contract/models.ts'
import type { Flag, Json } from '../store/query.ts'
import type { Rates } from './money/cost.ts'

export interface ModelTables {
  connections: {
    id: string
    kind: ConnectionKind
    name: string
    baseUrl: string
    /** The name that its key is kept under. Never the key. */
    keyRef: string | null
    free: Flag
  }
  /** The GGUF files that the built-in model offers. */
  modelFiles: { path: string }
  /** What a model's server has been seen to bill beyond what it was asked for. */
  overruns: ModelId & {
    /** To reserve for thinking that does not count against the output limit. */
    thinkingTokens: number
    /** The most that a call has cost, as a multiple of its listed price. */
    markup: number
  }
  /** One row per request. */
  ledger: {
    id: Generated<number>
    projectId: string
    jobId: number
    taskKey: string | null
    agentId: string | null
    connectionId: string
    model: string
    price: Json<Rates> | null
    /** The model's price was unknown, so the row is counted again once it is known. */
    guessed: Flag
    /** A `reserved` row already holds its estimate, which stands if the process dies. A `refused` one cost nothing. */
    state: 'reserved' | 'reported' | 'estimated' | 'refused'
    /** The cached ones included. */
    inputTokens: number
    cachedTokens: number
    outputTokens: number
    costUsd: number | null
    /** The most that it can have cost and used: the reservation, until the server reports its usage. */
    ceilingUsd: number
    ceilingTokens: number
    /** For a `reserved` row: the most that it can have cost if its process ends now. */
    cutOffUsd: number | null
    at: number
  }
}
