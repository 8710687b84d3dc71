import type { Models } from '../../models/types.ts'
import type { Core } from '../../store/core.ts'
import type { Toolbox } from '../../tools/tool.ts'
import type { JobRun } from '../types.ts'

export interface JobServices extends Core {
  models: Models
  toolbox: Toolbox
  /** Undefined for an id that is no agent's. */
  agentName: (id: string) => string | undefined
}

/** What the loop is given while a job holds its slot. */
export interface LoopServices extends JobServices, Omit<JobRun, 'loop'> {
  pause: AbortSignal
  isRunning: () => boolean
  /** Like `write`, but keeps what has been paid for or done even if the job was just stopped, or its claim lost. */
  keep: JobRun['write']
  /** In a transaction: the job waits, without its slot, until it is resumed. */
  park: () => void
}
