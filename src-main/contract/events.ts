import type { ErrorShape } from './errors.ts'
import type { TaskSummary } from './plans.ts'
import type { ProjectSummary, TraceEvent } from './projects.ts'

/** What a `changed` event tells a view to load again. `tasks` means that the graph changed as a whole. */
export type Topic =
  | 'tasks'
  | 'signals'
  | 'grants'
  | 'directions'
  | 'outputs'
  | 'files'
  | 'repo'
  | 'agents'
  | 'crews'
  | 'chats'
  | 'chat'
  | 'handoffs'
  | 'memory'
  | 'presets'
  | 'generators'
  | 'routines'
  | 'drafts'
  | 'settings'
  | 'connections'
  | 'tools'
  /** Projects were deleted for good. */
  | 'trash'

/** Sent after its commit, with the state as it is then, so applying one twice is harmless. */
export type StoredEvent = { seq: number } & (
  | { type: 'project.updated'; project: ProjectSummary }
  | { type: 'task.updated'; projectId: string; task: TaskSummary }
  | { type: 'trace'; projectId: string; event: TraceEvent }
  | { type: 'changed'; topic: Topic; projectId: string | null; ref: string | null }
)

/** For display only: never stored, and seen only in the process that does the work. */
export type LiveEvent =
  | {
      type: 'stream'
      projectId: string
      jobId: number
      taskKey: string | null
      chatId: string | null
      /** Where `text` goes in the reply being written. 0 starts a new one. */
      offset: number
      text: string
    }
  | { type: 'progress'; ref: string; label: string; done: number; total: number }
  /** Work has stopped because nothing can be stored, as on a full disk. `ref` is the project. */
  | { type: 'fault'; ref: string; error: ErrorShape }

/** Subscribers get these in batches, about one per frame. */
export type EngineEvent = StoredEvent | LiveEvent
