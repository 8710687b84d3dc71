import { EventEmitter } from 'node:events'
import type { LiveEvent } from '../contract/events.ts'
import type { ModelId } from '../contract/models.ts'
import type { ProjectOptions } from '../contract/projects.ts'
import type { Signal } from '../contract/signals.ts'
import type { Store } from './store.ts'

/** Moments that concern several features. Listeners run inside the caller's transaction, lower layers first. */
export interface Moments {
  answer: [signal: Signal]
  options: [projectId: string, changed: ProjectOptions]
  /** The user has set a model's price. */
  price: [model: ModelId]
  archive: [projectId: string, agentId: string]
  /** All of its work stops. `endsRun` is false where no run was under way. */
  cancel: [projectId: string, endsRun: boolean]
  /** Follows `cancel` when a project goes to the trash. */
  delete: [projectId: string]
  restore: [projectId: string]
  /** Its holder has lost its claim. The jobs that it was running are `interrupted` once the listeners are through. */
  reap: [projectId: string, holder: 'ended' | 'hung']
  /** Its run is paused because its process is closing or cannot store anything, and not by the user. */
  suspend: [projectId: string]
  /** An attachment, which these tasks have read, is being removed or replaced. A listener may refuse by throwing. */
  detach: [projectId: string, taskKeys: string[]]
  /** Its repository's tests have run. */
  tested: [projectId: string]
  /** A project is being duplicated. */
  copy: [fromId: string, toId: string]
  /** The computer has woken from this many milliseconds of sleep. */
  slept: [sleptMs: number]
  /** One of its chat jobs has begun to wait for its model, or that wait is over. */
  modelWait: [projectId: string]
  /** After each pass of the reaper, so never before `slept`. It comes outside a transaction. */
  sweep: []
  /** A project's files, or one of them, may have changed. It too can come outside a transaction. */
  files: [projectId: string, path?: string]
}

export type Lifecycle = Pick<EventEmitter<Moments>, 'emit' | 'on'>

export const createLifecycle = (): Lifecycle => new EventEmitter<Moments>().setMaxListeners(0)

/** What every feature is given. */
export interface Core {
  store: Store
  lifecycle: Lifecycle
  /** The data folder, absolute. */
  home: string
  /** The environment, with the command line's flags folded in. Features never read `process.env`. */
  env: Readonly<Record<string, string | undefined>>
  live: (event: LiveEvent) => void
}

/** What a feature hands to the engine. */
export interface Feature<Handlers> {
  handlers: Handlers
  on?: { [Name in keyof Moments]?: (...moment: Moments[Name]) => void }
  close?: () => void | Promise<void>
}
