import type { TaskStatus } from '../../contract/plans.ts'
import { type ProjectStatus, UNDER_WAY } from '../../contract/projects.ts'
import { type ProjectPatch, projectRow, writeProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import type { Store } from '../../store/store.ts'
import type { TaskRow } from '../tables.ts'
import { type TaskPatch, writeTask } from '../tasks.ts'

// Every change to the status of a task or a project is one of these transitions. The linter refuses any other write.

interface Transition<Status, Patch> {
  from: readonly Status[]
  to: Status
  /** The columns that change with the status. */
  sets?: () => Patch
}

const UNFINISHED = ['pending', 'ready', 'running'] as const
const STOPPED = ['failed', 'blocked', 'cancelled'] as const

const TASK_TRANSITIONS = {
  /** Its dependencies are cleared, so it goes to its agent or its person. */
  handOut: { from: ['pending'], to: 'ready', sets: () => ({ error: null }) },
  /** Its job is back in the queue after a pause or an answer, or a failed attempt is followed by another. */
  requeue: { from: ['ready', 'running'], to: 'ready', sets: () => ({ error: null }) },
  /** Its job has a slot. */
  start: { from: ['ready'], to: 'running', sets: () => ({ finishedAt: null }) },
  /** It has added tasks, and its attempt goes on once they are cleared. */
  awaitAdded: { from: ['running'], to: 'pending' },
  /** Its agent or its person has given a result, or the user has marked it done. */
  finish: {
    from: UNFINISHED,
    to: 'done',
    sets: () => ({ failures: 0, stale: 0, error: null, request: null, finishedAt: Date.now() }),
  },
  /** Its attempts are used up, a crash cut it off, or the user has marked it failed. */
  fail: { from: UNFINISHED, to: 'failed' },
  /** A task that it builds on has failed or was stopped. */
  block: { from: ['pending', 'blocked'], to: 'blocked' },
  /** Nothing that it builds on is stopped any longer. */
  unblock: { from: ['pending', 'blocked'], to: 'pending' },
  /** The user has cancelled it or the run, declined it, or rejected a task that it builds on. */
  cancel: { from: [...UNFINISHED, 'blocked', 'cancelled'], to: 'cancelled' },
  /** Its attempt rests on something that has changed, so the next one starts with a new prompt. */
  dropAttempt: { from: ['ready', 'running'], to: 'pending', sets: () => ({ jobId: null }) },
  /** The run goes on, and picks the task up where it stopped. */
  revive: { from: [...UNFINISHED, ...STOPPED], to: 'pending', sets: () => ({ failures: 0, error: null }) },
  /** It runs again as a new attempt. Its last result stays until there is a new one. */
  redo: {
    from: ['pending', 'done', ...STOPPED],
    to: 'pending',
    sets: () => ({ jobId: null, failures: 0, decision: null, error: null }),
  },
} satisfies Record<string, Transition<TaskStatus, TaskPatch>>

const ENDED = ['done', 'failed', 'cancelled'] as const
const ended = (): ProjectPatch => ({ paused: 0, finishedAt: Date.now() })

const PROJECT_TRANSITIONS = {
  /** The planner makes its plan, or revises it. */
  plan: {
    from: ['draft', ...UNDER_WAY, ...ENDED],
    to: 'planning',
    sets: () => ({ paused: 0, problem: null, failedRevision: null, finishedAt: null }),
  },
  /** The plan waits for Start. */
  showPlan: { from: ['planning'], to: 'draft', sets: () => ({ paused: 0 }) },
  /** The user starts, continues or reruns it, or asks for changes. */
  run: {
    from: ['draft', ...UNDER_WAY, ...ENDED],
    to: 'running',
    sets: () => ({ problem: null, verdict: null, failedRevision: null, finishedAt: null }),
  },
  /** Its tasks have settled, and the reviewer reads the outputs. */
  review: { from: ['running', 'review'], to: 'review' },
  /** The review or an edit has left tasks to run. */
  backToTasks: { from: ['running', 'review'], to: 'running' },
  /** Nothing is left to run, and it has outputs. */
  finish: { from: ['running', 'review'], to: 'done', sets: ended },
  /** Planning failed, the run left no output, or a crash cut it off. */
  fail: { from: UNDER_WAY, to: 'failed', sets: ended },
  /** The user has stopped the run, or turned down the plan. */
  cancel: { from: ['draft', ...UNDER_WAY], to: 'cancelled', sets: ended },
} satisfies Record<string, Transition<ProjectStatus, ProjectPatch>>

type TaskTransition = keyof typeof TASK_TRANSITIONS

/** Changes the row, and `task` with it. `patch` is written in the same statement. */
export function moveTask(store: Store, task: TaskRow, name: TaskTransition, patch?: TaskPatch): void {
  const { from, to, sets }: Transition<TaskStatus, TaskPatch> = TASK_TRANSITIONS[name]
  if (!from.includes(task.status)) throw new Error(`The task "${task.key}" cannot ${name} while it is ${task.status}.`)
  // The project counts its finished tasks.
  if (task.status === 'done' || to === 'done') store.changed('project', task.projectId)
  writeTask(store, task, { ...sets?.(), ...patch, status: to })
}

export function moveProject(
  store: Store,
  projectId: string,
  name: keyof typeof PROJECT_TRANSITIONS,
  patch?: ProjectPatch,
): void {
  const { from, to, sets }: Transition<ProjectStatus, ProjectPatch> = PROJECT_TRANSITIONS[name]
  const { status } = projectRow(store, projectId)
  if (!from.includes(status)) throw new Error(`The project cannot ${name} while it is ${status}.`)
  writeProject(store, projectId, { ...sets?.(), ...patch, status: to })
}

/** A revision has failed, so the project goes back from planning to whichever status it had. */
export function restoreProject(store: Store, projectId: string, before: Partial<ProjectRow>): void {
  const { status } = projectRow(store, projectId)
  if (status !== 'planning') throw new Error(`The project cannot be restored while it is ${status}.`)
  writeProject(store, projectId, before)
}
