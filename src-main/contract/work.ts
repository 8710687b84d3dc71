import { method } from './method.ts'
import type { ProjectSummary } from './projects.ts'
import type { Signal } from './signals.ts'

export interface DueItem {
  projectId: string
  projectTitle: string
  /** Null where the date is the project's own. */
  taskKey: string | null
  title: string
  due: string
  overdue: boolean
}

/** Everything that waits on the user, in all projects. */
export interface Work {
  signals: Signal[]
  toStart: ProjectSummary[]
  interrupted: ProjectSummary[]
  /** Unfinished, and overdue or due within a week. */
  due: DueItem[]
}

export const workMethods = {
  'work.list': method({}).returns<Work>(),
}
