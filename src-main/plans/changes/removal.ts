import { MusterError } from '../../contract/errors.ts'
import { listAgents } from '../../crews/agents.ts'
import { fromJson, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { hashOf } from '../../workspace/history/history.ts'
import { listOutputs, restoreOutputs } from '../delivery/outputs.ts'
import { inOrder } from '../format/graph.ts'
import { afterEdit, editable, ungroup } from '../run/edits.ts'
import { isAwaitedBy, removeTask } from '../run/structure.ts'
import { moveTask } from '../run/transitions.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, PlanTables, Removal, TaskId } from '../tables.ts'
import { personOf } from '../task-views.ts'
import { getTask, loadGraph, setDependencies, updateTask } from '../tasks.ts'

const db = queryBuilder<PlanTables>()

/** Differs once any task has been added, removed, rewritten or rewired, or has a new result. */
const fingerprintOf = (graph: GraphTask[]): string =>
  hashOf(
    JSON.stringify(graph.map(({ key, revision, instructions, dependsOn }) => [key, revision, instructions, dependsOn])),
  )

const linksOf = ({ key, dependsOn, stale, template }: GraphTask): Removal['others'][number] => ({
  key,
  dependsOn,
  stale,
  template,
})

/** What came after the task takes over its dependencies, so the order and any earlier gate still hold. */
export function deleteFromPlan(services: PlanServices, id: TaskId): void {
  const { store } = services
  const { projectId, key } = id
  const { graph, task } = editable(store, id)
  const removed = { ...task }
  const outputs = listOutputs(store, projectId).flatMap(({ path, taskKey }) => (taskKey === key ? path : []))
  const before = graph.filter((other) => other !== task).map(linksOf)

  const dependants = graph.filter(({ dependsOn }) => dependsOn.includes(key))
  ungroup(store, graph, [key])
  for (const other of graph) if (other.addedBy === key) updateTask(store, other, { addedBy: task.addedBy })
  removeTask(services, task)
  for (const dependant of dependants) {
    const dependsOn = dependant.dependsOn.flatMap((other) => (other === key ? task.dependsOn : other))
    setDependencies(store, dependant, [...new Set(dependsOn)])
  }
  afterEdit(
    services,
    projectId,
    dependants.flatMap((dependant) => (isAwaitedBy(removed, dependant) ? [] : dependant.key)),
  )

  const after = loadGraph(store, projectId)
  const untouched = new Set(after.map((other) => JSON.stringify(linksOf(other))))
  const others = before.filter((links) => !untouched.has(JSON.stringify(links)))
  const undo = toJson({ task: removed, outputs, others, fingerprint: fingerprintOf(after) })
  store.run(db.replaceInto('removals').values({ projectId, key, undo }))
}

/** Undoes a removal. If the graph has changed since, the task and all that builds on it come back stale. */
export function restoreTask(services: PlanServices, id: TaskId): void {
  const { store } = services
  const { projectId, key } = id
  const row = store.get(
    db.deleteFrom('removals').where('projectId', '=', projectId).where('key', '=', key).returning('undo'),
  )
  if (!row) throw new MusterError('not_found', `No task "${key}" has been removed.`)
  const { task, outputs, others, fingerprint } = fromJson(row.undo)
  const graph = loadGraph(store, projectId)
  const isAsLeft = fingerprintOf(graph) === fingerprint

  const byKey = new Map(graph.map((other) => [other.key, other]))
  const restored = { ...task, dependsOn: task.dependsOn.filter((other) => byKey.has(other)) }
  const touched = others.flatMap(({ key: otherKey, dependsOn, ...flags }) => {
    const other = byKey.get(otherKey)
    if (other && isAsLeft) {
      other.dependsOn = dependsOn
      updateTask(store, other, flags)
    } else if (other && dependsOn.includes(key)) other.dependsOn.push(key)
    return other ?? []
  })
  inOrder([...graph, restored])
  insertAsItWas(store, isAsLeft ? restored : { ...restored, jobId: null, template: null })
  for (const linked of [restored, ...touched]) setDependencies(store, linked, linked.dependsOn)
  restoreOutputs(store, id, outputs)
  afterEdit(services, projectId, isAsLeft ? [] : [key])
}

function insertAsItWas(store: Store, task: GraphTask): void {
  const { status, dependsOn: _, ...columns } = task
  // Whoever it was given to may have left the project since.
  const isStaffed =
    personOf(store, task) !== null ||
    listAgents(store, task.projectId).some(
      ({ id, archived }) => id === task.agentId && (!archived || status === 'done'),
    )
  const unstaffed = { agentId: null, personId: null, pinned: 0 } as const
  store.run(db.insertInto('tasks').values(isStaffed ? columns : { ...columns, ...unstaffed }))
  const inserted = getTask(store, task)
  const { stale, error, finishedAt } = task
  if (status === 'done') moveTask(store, inserted, 'finish', { stale, error, finishedAt })
  else if (status === 'failed') moveTask(store, inserted, 'fail')
  else if (status === 'blocked') moveTask(store, inserted, 'block')
  else if (status === 'cancelled') moveTask(store, inserted, 'cancel')
}
