import type { Generated, Selectable } from 'kysely'
import type { CheckResult } from '../contract/outputs.ts'
import type { Checks, PlanTask, TaskModel } from '../contract/plan-file.ts'
import type { TaskStatus } from '../contract/plans.ts'
import type { Verdict } from '../contract/projects.ts'
import type { Flag, Json } from '../store/query.ts'

/** Why a finished task runs again. With `path`, only that file is to be edited. */
export interface ChangeRequest {
  text: string
  path?: string
  /** The user has asked on the whole project, and the change starts at this task or at one that it builds on. */
  onProject?: 'starts' | 'follows'
}

/** What a task's latest attempt, or its person, handed over. It is decided once, and delivery only carries it out. */
export interface Handover {
  /** What the task's `output` is: text to save as its file, text that its file holds already, or only a note. */
  result: 'file' | 'kept' | 'note'
  /** The file for that text, where it is settled. Otherwise it is the first free name. */
  saveAs?: string
  /** Outputs that are in the folder already. */
  files: string[]
  /** A person's files under inputs/, of which copies are delivered. */
  handedIn?: string[]
  note: string | null
  /** Later jobs' writes are changes since this handover. */
  jobId: number
  /** The task ran again and changed nothing, and `note` says why. */
  unchanged?: {
    /** The file that the user wanted changed. */
    path?: string
    /** The user's request on the whole project has changed nothing on its way to this task either. */
    isOwed?: boolean
  }
}

/** What a result of a task with `reuse: true` depends on and consists of. Files are given as hashes by their paths. */
export interface Footprint {
  /** The hash of all that was known before it ran. */
  basis: string
  read: Record<string, string>
  /** The folders that it listed or searched. */
  searched: Record<string, string>
  wrote: Record<string, string>
  calculations: number[]
}

/** What it takes to undo the removal of a task. */
export interface Removal {
  task: GraphTask
  outputs: string[]
  /** The other tasks that the removal changed, as they were before it. */
  others: Pick<GraphTask, 'key' | 'dependsOn' | 'stale' | 'template'>[]
  /** Tells whether the graph is still as the removal left it. */
  fingerprint: string
}

export interface PlanTables {
  tasks: {
    projectId: string
    key: string
    position: number
    status: Generated<TaskStatus>
    /** How many of its dependencies are not cleared yet. */
    unmet: Generated<number>
    /** The length of the longest chain of tasks that build on it. A leaf has 0. */
    rank: Generated<number>
    /** Where a leaf's reply goes. */
    fileName: string | null
    agentId: string | null
    personId: string | null
    /** The plan or the user chose who does it, so assembly leaves it alone. */
    pinned: Generated<Flag>
    /** Its latest attempt. Null makes the next one a new attempt. */
    jobId: number | null
    /** The last job that was counted in `attempts`. */
    startedJobId: number | null
    attempts: Generated<number>
    /** Failed attempts in a row. */
    failures: Generated<number>
    /** How often review has sent it back. */
    reworks: Generated<number>
    /** Counts the versions of `output`. `decision` and `delivered` are about the current one. */
    revision: Generated<number>
    decision: 'approved' | 'rejected' | null
    delivered: Generated<Flag>
    stale: Generated<Flag>
    due: string | null
    startedAt: number | null
    finishedAt: number | null
    error: string | null
    title: string
    role: string
    model: Generated<TaskModel>
    reuse: Generated<Flag>
    /** The basis with which its latest attempt began. Null where that attempt's result cannot be reused. */
    basis: string | null
    /** It belongs to `output`, and goes when that changes. */
    footprint: Json<Footprint> | null
    reusedAt: number | null
    skills: Json<string[]>
    outputName: string | null
    checks: Json<Checks> | null
    gate: string | null
    instructions: string
    /** The `each` task that it was made from. */
    template: Json<PlanTask> | null
    /** The key of the task that added it while it ran, and that builds on it. */
    addedBy: string | null
    request: Json<ChangeRequest> | null
    handover: Json<Handover> | null
    output: string | null
  }
  dependencies: { projectId: string; taskKey: string; position: number; dependsOn: string }
  /** The latest stage's job, which Continue picks up if it was cut off. */
  stages: { projectId: string; jobId: number }
  /** The tasks that a call of `add_tasks` has made, so that making the call again adds none. */
  additions: { projectId: string; callKey: string; keys: Json<string[]> }
  removals: { projectId: string; key: string; undo: Json<Removal> }
  /** `stamp` is the state of the file that was read, and `hash` is of its whole text. */
  outputTexts: { projectId: string; path: string; stamp: string; hash: string; text: string }
  outputs: {
    projectId: string
    path: string
    taskKey: string
    /** No longer an output. Its name is free for a later one, which then becomes its next version. */
    retired: Flag
    verdict: Verdict | null
    reasons: Json<string[]>
    checks: Json<CheckResult[]>
    note: string | null
    unchanged: string | null
    /** The bytes that `checks` and `verdict` are about. Null until it is checked. */
    hash: string | null
    /** The file's stamp when it was last compared with `hash`, and whether it differed. */
    stamp: string | null
    edited: Generated<Flag>
  }
}

export type TaskRow = Selectable<PlanTables['tasks']>
export type TaskId = Pick<TaskRow, 'projectId' | 'key'>
export type GraphTask = TaskRow & { dependsOn: string[] }
