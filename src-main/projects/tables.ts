import type { Generated, Selectable } from 'kysely'
import type { ModelChoice } from '../contract/models.ts'
import type { Direction, Hold, Project, ProjectMode, ProjectStatus, TraceEvent, Verdict } from '../contract/projects.ts'
import type { Flag, Json } from '../store/query.ts'

export interface ProjectTables {
  projects: {
    id: string
    title: string
    /** The title that Muster made up. While `title` equals it, the first message replaces both. */
    workingTitle: string | null
    mode: Generated<ProjectMode>
    status: Generated<ProjectStatus>
    /** Derived by the job queue from `paused`, the open Signals and the jobs. */
    hold: Hold | null
    paused: Generated<Flag>
    problem: string | null
    verdict: Verdict | null
    failedRevision: Json<NonNullable<Project['failedRevision']>> | null
    model: Json<ModelChoice> | null
    fastModel: Json<ModelChoice> | null
    reviewModel: Json<ModelChoice> | null
    budgetUsd: number
    tokenCap: number
    concurrency: number
    autoStart: Generated<Flag>
    review: Generated<Flag>
    localOnly: Generated<Flag>
    /** It holds content of another local-only project, so `localOnly` cannot be turned off. */
    staysLocal: Generated<Flag>
    seriesId: string | null
    /** It reuses no result of an earlier run. */
    fresh: Generated<Flag>
    allowAgentManagement: Generated<Flag>
    /** Holds work that belongs to no project of the user's, and is in no list. */
    hidden: Generated<Flag>
    due: string | null
    /** Kept by triggers on `tasks`. */
    tasksTotal: Generated<number>
    tasksDone: Generated<number>
    /** Running totals of the ledger's settled calls. */
    spentUsd: Generated<number>
    /** The most that they can have cost. It exceeds `spentUsd` only where a call's usage is unknown. */
    ceilingUsd: Generated<number>
    tokens: Generated<number>
    unpricedCalls: Generated<number>
    estimatedCalls: Generated<number>
    createdAt: number
    startedAt: number | null
    finishedAt: number | null
    trashedAt: number | null
  }
  briefs: { projectId: string; brief: string; instructions: string }
  directions: Omit<Direction, 'id' | 'carried'> & {
    id: Generated<number>
    projectId: string
    /** It is a request on the whole project that no task has been given yet. */
    unrouted: Flag
    /** The task that it was said to. */
    taskKey: string | null
    carried: Generated<Flag>
  }
  trace: Omit<TraceEvent, 'seq' | 'failed'> & { seq: Generated<number>; projectId: string; failed: Flag }
}

export type ProjectRow = Selectable<ProjectTables['projects']>
