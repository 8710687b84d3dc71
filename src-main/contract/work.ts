import type { Binding, Seat } from './crews.ts'
import { id, method } from './method.ts'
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

/** Who would get a project's unfinished tasks if it ran now. */
export interface Staffing {
  binding: Binding | null
  /** Of the bound crew, nearest first. `shadowed` is passed over for an earlier seat with its role. */
  seats: (Seat & { groupName: string; tasks: number; shadowed: boolean })[]
  /** The roles that no seat has, each with the agent that it goes to. */
  others: { role: string; name: string; color: string; source: 'member' | 'saved' | 'ephemeral'; tasks: number }[]
}

export interface PastProject {
  project: ProjectSummary
  /** As they were when they got the work. An unknown cost is null. */
  seats: {
    role: string
    name: string
    person: boolean
    tasks: number
    tasksDone: number
    costUsd: number | null
    costEstimated: boolean
  }[]
}

export const workMethods = {
  'work.list': method({}).returns<Work>(),
  /** The ids of the agents that are running a task of the plan. */
  'agents.onTasks': method({ projectId: id }).returns<string[]>(),
  'crews.staffing': method({ projectId: id }).returns<Staffing>(),
  /** The projects that a group has worked on, newest first. */
  'groups.history': method({ groupId: id }).returns<PastProject[]>(),
}
