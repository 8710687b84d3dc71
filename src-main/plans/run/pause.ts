import { MusterError } from '../../contract/errors.ts'
import { UNDER_WAY } from '../../contract/projects.ts'
import { runningJobs } from '../../jobs/queue/queue.ts'
import { liveProjectRow, updateProject } from '../../projects/projects.ts'
import type { ProjectRow } from '../../projects/tables.ts'
import type { Store } from '../../store/store.ts'
import type { PlanServices } from '../services.ts'

export function pauseRun({ store, jobs }: PlanServices, projectId: string): void {
  if (!UNDER_WAY.includes(liveProjectRow(store, projectId).status)) {
    throw new MusterError('conflict', 'This project is not running, so there is nothing to pause.')
  }
  updateProject(store, projectId, { paused: 1 })
  jobs.dispatch(projectId)
}

/** Whether a job of the graph runs, or may start at any moment. */
export function isMoving(store: Store, { id, status, hold }: ProjectRow): boolean {
  const isUnderWay = status === 'planning' || (UNDER_WAY.includes(status) && hold === null)
  return isUnderWay || runningJobs(store, id).some(({ lane }) => lane === 'graph')
}

/** Refuses while the graph moves: a change would race with its jobs. */
export function assertAtRest(store: Store, projectId: string): ProjectRow {
  const project = liveProjectRow(store, projectId)
  if (project.status === 'planning')
    throw new MusterError('conflict', 'The plan is being made.', 'Wait for it, or cancel.')
  if (UNDER_WAY.includes(project.status) && project.hold === null) {
    throw new MusterError('conflict', 'The plan cannot be changed while it runs.', 'Pause it first.')
  }
  if (isMoving(store, project)) {
    throw new MusterError('conflict', 'Calls in flight are still finishing.', 'Try again in a moment.')
  }
  return project
}
