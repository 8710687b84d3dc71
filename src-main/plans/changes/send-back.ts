import { joinSections } from '../../prompts/sections.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import { fromJson, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { listOutputs, reviewAgain } from '../delivery/outputs.ts'
import { descendants } from '../format/graph.ts'
import { reconcile } from '../run/progress.ts'
import { dropAttempt, staff } from '../run/structure.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import type { ChangeRequest, TaskRow } from '../tables.ts'
import { loadGraph, updateTask } from '../tasks.ts'

const FOLLOW_UP =
  'A result that yours builds on was corrected after you finished. Bring yours in line with it and with what the user has said, wherever it is concerned, and keep the rest as it is.'

/** An agent has made it and the user has not turned it down, so it can be corrected without asking anyone. */
export const isAgentsResult = (task: TaskRow): boolean =>
  task.status === 'done' && task.agentId !== null && task.output !== null && task.decision !== 'rejected'

/**
 * Runs tasks again, each with its request by key, and then every agent's result that builds on them.
 * A person's result that builds on them is only marked stale, once something has really changed.
 */
export function sendBack(
  services: PlanServices,
  projectId: string,
  requests: ReadonlyMap<string, string>,
  by: 'user' | 'review',
): void {
  const { store } = services
  const graph = loadGraph(store, projectId)
  const later = descendants(graph, requests.keys())
  for (const task of graph) {
    const own = requests.get(task.key)
    const follows = later.has(task.key) && isAgentsResult(task)
    if (own === undefined && !follows) continue
    const text = joinSections(fromJson(task.request)?.text, follows && FOLLOW_UP, own)
    dropAttempt(services, task)
    withdrawSignals(store, projectId, { taskKey: task.key })
    // The user's request starts the review's rounds afresh. The review uses one up on each task that it blames.
    const reworks = by === 'user' ? 0 : task.reworks + Number(own !== undefined)
    const onProject = by === 'user' ? (own === undefined ? 'follows' : 'starts') : undefined
    moveTask(store, task, 'redo', { request: toJson<ChangeRequest>({ text, onProject }), reworks })
  }
  // As at any start by the user, someone takes the place of an agent that has left since.
  if (by === 'user') staff(services, projectId, graph)
  reconcile(services, projectId)
}

/**
 * Has the other outputs reviewed again, since they must agree with a change that the user has made or asked for.
 * The other tasks of the changed task's `each` are left alone, because each of them is about a file of its own.
 */
export function recheckSiblings(store: Store, projectId: string, changed?: TaskRow): void {
  const tasks = new Map(loadGraph(store, projectId).map((task) => [task.key, task]))
  for (const output of listOutputs(store, projectId)) {
    const task = tasks.get(output.taskKey)
    if (!task || (changed?.template && task.template === changed.template && task.key !== changed.key)) continue
    reviewAgain(store, projectId, output.path)
    updateTask(store, task, { reworks: 0 })
  }
}
