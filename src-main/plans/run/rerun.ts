import { MusterError } from '../../contract/errors.ts'
import type { ProjectOptions } from '../../contract/projects.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import { descendants } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, TaskRow } from '../tables.ts'
import { loadGraph } from '../tasks.ts'
import { hasEnded, tryAgain } from './continue.ts'
import { dropStage } from './stages.ts'
import { beginRun, liftHolds } from './start.ts'
import { dropAttempt } from './structure.ts'
import { moveTask } from './transitions.ts'

/** "Rerun what changed": runs the stale tasks again, and continues the rest. */
export function rerunChanged(services: PlanServices, projectId: string, options: ProjectOptions): void {
  const project = liftHolds(services, projectId, options)
  const graph = loadGraph(services.store, projectId)
  const stale = staleTasks(graph)
  if (stale.length === 0) throw new MusterError('conflict', 'Nothing has changed since it ran.')
  for (const task of stale) resetTask(services, task)
  dropStage(services, projectId)
  if (hasEnded(project)) tryAgain(services, project, graph)
  beginRun(services, projectId)
}

/** The finished tasks that "Rerun what changed" runs again: the stale ones and all that rests on them. */
export function staleTasks(graph: GraphTask[]): GraphTask[] {
  const stale = graph.flatMap(({ key, stale }) => (stale ? [key] : []))
  const all = new Set([...stale, ...descendants(graph, stale)])
  return graph.filter(({ key, status }) => status === 'done' && all.has(key))
}

/** Makes a task run again from the start, with fresh rounds of review. */
export function resetTask(services: PlanServices, task: TaskRow): void {
  dropAttempt(services, task)
  withdrawSignals(services.store, task.projectId, { taskKey: task.key })
  moveTask(services.store, task, 'redo', { stale: 0, reworks: 0 })
}
