import { MusterError } from '../../contract/errors.ts'
import { liveProjectRow } from '../../projects/projects.ts'
import { assertAtRest, isMoving } from '../run/pause.ts'
import { openStage } from '../run/stages.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { findTask, loadGraph } from '../tasks.ts'

const hasAttempt = ({ jobId, startedJobId }: TaskRow): boolean => jobId !== null && jobId === startedJobId

const needsPause = (cause: string): MusterError => new MusterError('conflict', cause, 'Pause it first.')

/**
 * Makes the user's edit of the plan, or of the task `key`, in one transaction. While the run moves, an edit is taken
 * back whole if it turns out to cost work that has begun, as one that gives a running leaf a dependant would.
 */
export function editPlan<Result>(
  services: PlanServices,
  { projectId, key }: { projectId: string; key?: string },
  edit: () => Result,
): Result {
  const { store } = services
  return store.write(() => {
    const project = liveProjectRow(store, projectId)
    if (!isMoving(store, project)) return edit()
    if (project.status === 'planning' || openStage(services, projectId)) assertAtRest(store, projectId)
    const begun = loadGraph(store, projectId).filter((task) => task.status === 'done' || hasAttempt(task))
    const own = begun.find((task) => task.key === key)
    if (own) throw needsPause(`"${own.title}" has started, so it cannot be changed while the plan runs.`)
    const result = edit()
    const lost = begun.find((task) => task.status !== 'done' && findTask(store, task)?.jobId !== task.jobId)
    if (lost) throw needsPause(`This change would start "${lost.title}" afresh while the plan runs.`)
    return result
  })
}
