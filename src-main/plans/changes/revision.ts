import { MusterError } from '../../contract/errors.ts'
import { UNDER_WAY } from '../../contract/projects.ts'
import { STOPPING } from '../../jobs/queue/holds.ts'
import { addDirection } from '../../projects/directions.ts'
import { trace } from '../../projects/trace.ts'
import { openKinds, withdrawSignals } from '../../signals/signals.ts'
import { toFlag, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { projectModel } from '../attempt/task-job.ts'
import type { Revision } from '../job-inputs.ts'
import { revive } from '../run/continue.ts'
import { assertAtRest } from '../run/pause.ts'
import { reconcile } from '../run/progress.ts'
import { dropStage } from '../run/stages.ts'
import { beginPlanning } from '../run/start.ts'
import { moveProject, moveTask, restoreProject } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import { loadGraph } from '../tasks.ts'

// A revision is a change to the plan that the user asks for in words, and that the planner makes.

export function revisePlan(services: PlanServices, projectId: string, request: string): void {
  const { store, jobs } = services
  const { status, hold, problem, finishedAt } = assertAtRest(store, projectId)
  if (openKinds(store, projectId).includes('decision')) {
    throw new MusterError('invalid', 'The plan cannot be revised while a gate is open.', 'Decide at the gate first.')
  }
  projectModel(store, projectId)
  withdrawSignals(store, projectId, { kinds: [...STOPPING, 'task'] })
  // No task may run beside the planner. The jobs keep their journals, so their calls are not paid for again.
  for (const task of loadGraph(store, projectId)) {
    if (task.jobId !== null) jobs.stop(task.jobId, 'cancelled')
    if (task.status === 'ready' || task.status === 'running') moveTask(store, task, 'revive')
  }
  dropStage(services, projectId)
  // The Signal of a budget or a connection is gone, so a pause takes over its hold.
  const paused = toFlag(hold !== null && hold !== 'signal')
  beginPlanning(services, projectId, { request, before: { status, problem, finishedAt, paused } })
}

/** The new plan is stored. It waits for Start, which also tries again whatever had stopped. */
export function finishRevision(store: Store, projectId: string, { request }: Revision): void {
  revive(store, loadGraph(store, projectId))
  addDirection(store, projectId, { kind: 'change', about: 'the plan', text: request })
  moveProject(store, projectId, 'showPlan', { verdict: null })
}

/** Puts the project back as it was, and keeps the request for another try. */
export function failRevision(
  services: PlanServices,
  projectId: string,
  { request, before = { status: 'draft' } }: Revision,
  cause: string,
): void {
  const { store } = services
  const message = `The plan could not be revised, so it is unchanged. ${cause}`
  // A draft has no outcome for the message to hide.
  const problem = before.status === 'draft' ? message : before.problem
  restoreProject(store, projectId, { ...before, problem, failedRevision: toJson({ request, message }) })
  trace(store, projectId, { type: 'error', text: message })
  if (UNDER_WAY.includes(before.status)) reconcile(services, projectId)
}
