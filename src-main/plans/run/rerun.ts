import { withdrawSignals } from '../../signals/signals.ts'
import { descendants } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, TaskRow } from '../tables.ts'
import { loadGraph } from '../tasks.ts'
import { dropStage } from './stages.ts'
import { dropAttempt } from './structure.ts'
import { moveTask } from './transitions.ts'

/** The finished tasks that "Rerun what changed" runs again: the stale ones and all that rests on them. */
export function staleTasks(graph: GraphTask[]): GraphTask[] {
  const stale = graph.flatMap(({ key, stale }) => (stale ? [key] : []))
  const all = new Set([...stale, ...descendants(graph, stale)])
  return graph.filter(({ key, status }) => status === 'done' && all.has(key))
}

/** Makes the stale tasks run again, and tells whether there were any. */
export function resetStale(services: PlanServices, projectId: string): boolean {
  const stale = staleTasks(loadGraph(services.store, projectId))
  for (const task of stale) resetTask(services, task)
  if (stale.length > 0) dropStage(services, projectId)
  return stale.length > 0
}

/** Makes a task run again from the start, with fresh rounds of review. */
export function resetTask(services: PlanServices, task: TaskRow): void {
  dropAttempt(services, task)
  withdrawSignals(services.store, task.projectId, { taskKey: task.key })
  moveTask(services.store, task, 'redo', { stale: 0, reworks: 0 })
}
