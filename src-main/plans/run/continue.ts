import { MusterError } from '../../contract/errors.ts'
import { type ProjectOptions, UNDER_WAY } from '../../contract/projects.ts'
import { unfinishedJobs } from '../../jobs/queue/queue.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import type { Store } from '../../store/store.ts'
import { noticeEdits } from '../delivery/outcome.ts'
import { listOutputs, nextToReview, reviewAgain } from '../delivery/outputs.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask } from '../tables.ts'
import { awaitsDelivery, isCleared, isStopped, loadGraph, updateTask } from '../tasks.ts'
import { resetStale } from './rerun.ts'
import { dropStage, enterStage, openStage, REVIEW } from './stages.ts'
import { beginPlanning, beginRun, liftHolds, planFromBrief } from './start.ts'
import { moveTask } from './transitions.ts'

/** Continue: goes on with whatever stands still, be it the chats, the planning, the tasks or the review. */
export function continueProject(
  services: PlanServices,
  projectId: string,
  { chats, ...options }: ProjectOptions & { chats: boolean },
): void {
  const { store, jobs } = services
  const project = liftHolds(services, projectId, options)
  const hasNoRun = project.status === 'done' || (project.status === 'draft' && project.tasksTotal === 0)
  if (chats || hasNoRun) {
    jobs.continue(projectId)
    // Answering an agent's question must not set off a plan that the user has left standing.
    const standing = ['draft', 'done', 'cancelled'].includes(project.status)
    if (standing && unfinishedJobs(store, projectId).some(({ lane }) => lane !== 'graph')) return
  }
  if (project.tasksTotal === 0) return planFromBrief(services, projectId)
  if (rerunsStale(project, loadGraph(store, projectId))) resetStale(services, projectId)
  continueRun(services, project)
}

/** "Rerun what changed": runs the stale tasks again, and continues the rest. */
export function rerunChanged(services: PlanServices, projectId: string, options: ProjectOptions): void {
  const project = liftHolds(services, projectId, options)
  if (!resetStale(services, projectId)) throw new MusterError('conflict', 'Nothing has changed since it ran.')
  continueRun(services, project)
}

/** Continue keeps stale results while a run has other work. It reruns them in a draft, or where all tasks are finished. */
export const rerunsStale = ({ status }: ProjectRow, graph: GraphTask[]): boolean =>
  status === 'draft' || (status === 'done' && graph.every(isFinished))

const isFinished = (task: GraphTask): boolean => isCleared(task) && !awaitsDelivery(task)

function continueRun(services: PlanServices, project: ProjectRow): void {
  const { store } = services
  const graph = loadGraph(store, project.id)
  const stage = openStage(services, project.id)?.kind
  if (stage === 'plan') {
    // Whatever cut the revision off has stopped the tasks too.
    if (hasEnded(project)) revive(store, graph)
    return beginPlanning(services, project.id)
  }
  if (endsOnRejection(services, project, graph)) {
    // No review starts while a gate is open, so this review goes first, and the gate is raised again at its end.
    revive(store, graph)
    return enterStage(services, project.id, REVIEW)
  }
  if (hasEnded(project)) {
    tryAgain(services, project, graph)
    if (stage === 'review' && !graph.every(isCleared)) dropStage(services, project.id)
  }
  // A task whose agent was archived during the pause comes before the review.
  if (graph.some(({ status }) => status === 'pending')) dropStage(services, project.id)
  beginRun(services, project.id)
}

const hasEnded = ({ status }: ProjectRow): boolean => ['failed', 'cancelled', 'done'].includes(status)

/** A rejection has left no task to run, and no process has been there to review the other outputs and end the run. */
function endsOnRejection(services: PlanServices, project: ProjectRow, graph: GraphTask[]): boolean {
  if (!UNDER_WAY.includes(project.status) || openStage(services, project.id)?.kind !== 'review') return false
  return graph.some(({ decision }) => decision === 'rejected')
}

/** A run that has ended tries again what failed or was stopped. A run that only stood still just goes on. */
export const triesAgain = (services: PlanServices, project: ProjectRow, graph: GraphTask[]): boolean =>
  hasEnded(project) || endsOnRejection(services, project, graph)

/** Gives the stopped tasks and the failed reviews of an ended run another try. */
function tryAgain(services: PlanServices, { id: projectId, status, review }: ProjectRow, graph: GraphTask[]): void {
  const { store } = services
  noticeEdits(services, projectId)
  const outputs = review ? listOutputs(store, projectId) : []
  const unreviewed = outputs.filter(({ verdict }) => verdict === 'unreviewed' || verdict === null)
  const hasOutputsToRead = unreviewed.length > 0 || nextToReview(store, projectId).length > 0
  if (status === 'done' && !hasOutputsToRead && graph.every(isFinished)) {
    throw new MusterError(
      'conflict',
      'This project is done, so there is nothing to continue.',
      'Run it again, or ask for changes.',
    )
  }
  for (const { path } of unreviewed.filter(({ verdict }) => verdict !== null)) {
    reviewAgain(store, projectId, path)
    // A review that was cut off has not been shown this file.
    dropStage(services, projectId)
  }
  revive(store, graph)
}

/** Takes back the rejections, and makes the stopped tasks wait for their turn again. */
export function revive(store: Store, graph: GraphTask[]): void {
  for (const task of graph) {
    if (task.decision === 'rejected') updateTask(store, task, { decision: null })
    if (isStopped(task)) moveTask(store, task, 'revive')
  }
}
