import type { Generated } from 'kysely'
import type { ConnectionKind } from '../contract/models.ts'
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
    at: number
  }
}
