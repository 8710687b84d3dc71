import type { ModelChoice } from '../../contract/models.ts'
import type { ModelRequest, ReplyPart } from '../types.ts'

export interface LoadOptions {
  path: string
  /** The most that it may use. A model that was trained for less, or a computer short of memory, gets less. */
  contextTokens: number
  threads: number | undefined
}

export type Generation = Pick<ModelRequest, 'system' | 'messages' | 'tools' | 'schema'> &
  Pick<ModelChoice, 'temperature' | 'reasoning'> & { outputTokens: number }

/** Each generation ends in one of these. */
export type Ending =
  | { type: 'reply'; parts: ReplyPart[]; finish: 'stop' | 'length'; input: number; output: number }
  | { type: 'overflow' }
  | { type: 'error'; message: string }

export type WorkerMessage = Ending | { type: 'loaded'; contextTokens: number } | { type: 'text'; text: string }
