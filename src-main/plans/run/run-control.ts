import { MusterError } from '../../contract/errors.ts'
import { type ProjectOptions, UNDER_WAY } from '../../contract/projects.ts'
import { claimOn } from '../../jobs/queue/claims.ts'
import { STOPPING } from '../../jobs/queue/holds.ts'
import { runningJobs, unfinishedJobs } from '../../jobs/queue/queue.ts'
import { liveProjectRow, projectRow, readBrief, setOptions, updateProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import type { Store } from '../../store/store.ts'
import { noModel } from '../attempt/task-job.ts'
import { listOutputs, recordReview } from '../delivery/outputs.ts'
import { descendants } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, TaskRow } from '../tables.ts'
import { awaitsDelivery, isCleared, loadGraph, updateTask } from '../tasks.ts'
import { reconcile } from './progress.ts'
import { dropStage, enterStage, openStage } from './stages.ts'
import { dropAttempt, staff } from './structure.ts'

// Start, Pause and Continue, each in the caller's transaction.

export function beginRun(services: PlanServices, projectId: string): void {
  const { store } = services
  staff(services, projectId, loadGraph(store, projectId))
  const startedAt = projectRow(store, projectId).startedAt ?? Date.now()
  updateProject(store, projectId, { status: 'running', problem: null, verdict: null, startedAt, finishedAt: null })
  reconcile(services, projectId)
}

export function beginPlanning(services: PlanServices, projectId: string, input?: unknown): void {
  updateProject(services.store, projectId, { status: 'planning', paused: 0, problem: null, finishedAt: null })
  enterStage(services, projectId, 'plan', input)
}

export function pauseRun({ store, jobs }: PlanServices, projectId: string): void {
  if (!UNDER_WAY.includes(liveProjectRow(store, projectId).status)) {
    throw new MusterError('conflict', 'This project is not running, so there is nothing to pause.')
  }
  updateProject(store, projectId, { paused: 1 })
  jobs.wake(projectId)
}

/** Refuses while the graph moves: a change would race with its jobs. */
export function assertAtRest(store: Store, projectId: string): ProjectRow {
  const project = liveProjectRow(store, projectId)
  if (project.status === 'planning')
    throw new MusterError('conflict', 'The plan is being made.', 'Wait for it, or cancel.')
  if (UNDER_WAY.includes(project.status) && project.hold === null) {
    throw new MusterError('conflict', 'The plan cannot be changed while it runs.', 'Pause it first.')
  }
  if (runningJobs(store, projectId).some(({ lane }) => lane === 'graph')) {
    throw new MusterError('conflict', 'Calls in flight are still finishing.', 'Try again in a moment.')
  }
  return project
}

/** The finished tasks that "Rerun what changed" runs again: the stale ones and all that rests on them. */
export function staleTasks(graph: GraphTask[]): GraphTask[] {
  const stale = graph.flatMap(({ key, stale }) => (stale ? [key] : []))
  const all = new Set([...stale, ...descendants(graph, stale)])
  return graph.filter(({ key, status }) => status === 'done' && all.has(key))
}

/** A run that has ended tries again what failed or was stopped. One that only stood still just goes on. */
const hasEnded = ({ status }: ProjectRow): boolean => ['failed', 'cancelled', 'done'].includes(status)

/** A rejection has left no task to run, and nobody has been there to review the other outputs and end the run. */
function endsOnRejection(services: PlanServices, project: ProjectRow, graph: GraphTask[]): boolean {
  if (!UNDER_WAY.includes(project.status) || openStage(services, project.id)?.kind !== 'review') return false
  return graph.some(({ decision }) => decision === 'rejected')
}

export const triesAgain = (services: PlanServices, project: ProjectRow, graph: GraphTask[]): boolean =>
  hasEnded(project) || endsOnRejection(services, project, graph)

type ContinueOptions = ProjectOptions & { stale?: boolean; chats?: boolean }

export function continueRun(services: PlanServices, projectId: string, request: ContinueOptions = {}): void {
  const { stale, chats, ...options } = request
  const { store, jobs, models } = services
  const project = liveProjectRow(store, projectId)
  const claim = claimOn(store, projectId)
  if (UNDER_WAY.includes(project.status) && project.hold === null && claim) {
    throw new MusterError('conflict', `This project is already running, in process ${claim.pid}.`)
  }
  const model = options.model ?? (project.model ? undefined : models.settings().model)
  if (model === null) throw noModel()
  setOptions(store, projectId, { ...options, model })
  updateProject(store, projectId, { paused: 0 })
  withdrawSignals(store, projectId, { kinds: STOPPING })
  jobs.wake(projectId)
  const hasNoRun = project.status === 'done' || (project.status === 'draft' && project.tasksTotal === 0)
  if (chats || (hasNoRun && !stale)) {
    jobs.continue(projectId)
    // Answering an agent's question must not set off a plan that the user has left standing.
    const standing = ['draft', 'done', 'cancelled'].includes(project.status)
    if (standing && unfinishedJobs(store, projectId).some(({ lane }) => lane !== 'graph')) return
  }

  if (openStage(services, projectId)?.kind === 'plan' || project.tasksTotal === 0) {
    if (project.tasksTotal === 0 && !readBrief(store, projectId).brief) {
      throw new MusterError('conflict', 'This project has no brief and no tasks to run.')
    }
    // A revision that was cut off ended the tasks too, and Start would not try them again.
    if (hasEnded(project)) revive(store, loadGraph(store, projectId))
    return beginPlanning(services, projectId)
  }
  const graph = loadGraph(store, projectId)
  if (stale) rerunStale(services, projectId, graph)
  else if (endsOnRejection(services, project, graph)) {
    // No review starts while a gate is open, so this one goes first, and asks again at its end.
    revive(store, graph)
    return enterStage(services, projectId, 'review')
  }
  if (hasEnded(project)) tryAgain(services, project, graph)
  if (graph.some((task) => !isCleared(task)) && hasEnded(project)) dropStage(services, projectId)
  beginRun(services, projectId)
}

function rerunStale(services: PlanServices, projectId: string, graph: GraphTask[]): void {
  const stale = staleTasks(graph)
  if (stale.length === 0) throw new MusterError('conflict', 'Nothing has changed since it ran.')
  for (const task of stale) resetTask(services, task)
  dropStage(services, projectId)
}

/** Makes a task run again from the start. Its last output stays until there is a new one. */
export function resetTask(services: PlanServices, task: TaskRow): void {
  dropAttempt(services, task)
  withdrawSignals(services.store, task.projectId, { taskKey: task.key })
  updateTask(services.store, task, {
    status: 'pending',
    stale: 0,
    decision: null,
    failures: 0,
    reworks: 0,
    error: null,
  })
}

function tryAgain(services: PlanServices, { id: projectId, status, review }: ProjectRow, graph: GraphTask[]): void {
  const { store } = services
  const outputs = review ? listOutputs(store, projectId) : []
  const unreviewed = outputs.filter(({ verdict }) => verdict === 'unreviewed' || verdict === null)
  const isFinished = (task: GraphTask): boolean => isCleared(task) && !awaitsDelivery(task)
  if (status === 'done' && unreviewed.length === 0 && graph.every(isFinished)) {
    throw new MusterError(
      'conflict',
      'This project is done, so there is nothing to continue.',
      'Run it again, or ask for changes.',
    )
  }
  for (const output of unreviewed) recordReview(store, projectId, { ...output, verdict: null })
  revive(store, graph)
}

function revive(store: Store, graph: GraphTask[]): void {
  for (const task of graph) {
    if (task.decision === 'rejected') updateTask(store, task, { decision: null })
    if (['failed', 'blocked', 'cancelled'].includes(task.status)) {
      updateTask(store, task, { status: 'pending', failures: 0, error: null })
    }
  }
}
