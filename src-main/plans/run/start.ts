import { MusterError } from '../../contract/errors.ts'
import { type ProjectOptions, UNDER_WAY } from '../../contract/projects.ts'
import { claimOn } from '../../jobs/queue/claims.ts'
import { STOPPING } from '../../jobs/queue/holds.ts'
import { liveProjectRow, projectRow, readBrief, setOptions, updateProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import { noModel } from '../attempt/task-job.ts'
import type { Revision } from '../job-inputs.ts'
import type { PlanServices } from '../services.ts'
import { loadGraph } from '../tasks.ts'
import { reconcile } from './progress.ts'
import { resetStale } from './rerun.ts'
import { enterStage } from './stages.ts'
import { staff } from './structure.ts'
import { moveProject } from './transitions.ts'

/** Start: runs a draft, with the finished tasks that a revision has changed. With no tasks, it makes a plan. */
export function startProject(services: PlanServices, projectId: string): void {
  if (projectRow(services.store, projectId).status !== 'draft') {
    throw new MusterError('conflict', 'This project has already been started.', 'Continue it instead.')
  }
  const project = liftHolds(services, projectId)
  if (project.tasksTotal === 0) return planFromBrief(services, projectId)
  resetStale(services, projectId)
  beginRun(services, projectId)
}

/**
 * What Start, Continue and a rerun all do first: they take the user's new options and end a pause or a hold.
 * Returns the project as it was before.
 */
export function liftHolds(services: PlanServices, projectId: string, options: ProjectOptions = {}): ProjectRow {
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
  jobs.dispatch(projectId)
  return project
}

/** Staffs the unfinished tasks, and hands out those whose dependencies are cleared. */
export function beginRun(services: PlanServices, projectId: string): void {
  const { store } = services
  staff(services, projectId, loadGraph(store, projectId))
  moveProject(store, projectId, 'run', { startedAt: projectRow(store, projectId).startedAt ?? Date.now() })
  reconcile(services, projectId)
  // A plan that begins with people's steps queues no job, and its hold must still be worked out.
  services.jobs.dispatch(projectId)
}

export function planFromBrief(services: PlanServices, projectId: string): void {
  if (!readBrief(services.store, projectId).brief) {
    throw new MusterError('conflict', 'This project has no brief and no tasks to run.')
  }
  beginPlanning(services, projectId)
}

export function beginPlanning(services: PlanServices, projectId: string, input: Revision | null = null): void {
  moveProject(services.store, projectId, 'plan')
  enterStage(services, projectId, { kind: 'plan', input })
}
