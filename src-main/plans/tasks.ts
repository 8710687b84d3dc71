import type { Compilable, Updateable } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import { prepare, type Query, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { GraphTask, PlanTables, TaskId, TaskRow } from './tables.ts'

type Patch = Updateable<PlanTables['tasks']>
/** Any of a task's columns but its status, which changes only by a transition. */
export type TaskPatch = Omit<Patch, 'status'> & { status?: never }

const db = queryBuilder<PlanTables>()
const taskByKey = prepare((p: TaskId) =>
  db.selectFrom('tasks').selectAll().where('projectId', '=', p.projectId).where('key', '=', p.key),
)
const dependantKeys = prepare((p: TaskId) =>
  db.selectFrom('dependencies').select('taskKey').where('projectId', '=', p.projectId).where('dependsOn', '=', p.key),
)
const dependencyKeys = prepare((p: TaskId) =>
  db
    .selectFrom('dependencies')
    .select('dependsOn')
    .where('projectId', '=', p.projectId)
    .where('taskKey', '=', p.key)
    .orderBy('position'),
)
const someDependantKeys = prepare((p: TaskId & { limit: number }) =>
  db
    .selectFrom('dependencies')
    .select('taskKey')
    .where('projectId', '=', p.projectId)
    .where('dependsOn', '=', p.key)
    .limit(p.limit),
)
const dependencyAt = prepare((p: TaskId & { most: number }) =>
  db
    .selectFrom('dependencies')
    .select('position')
    .where('projectId', '=', p.projectId)
    .where('taskKey', '=', p.key)
    .where('position', '<', p.most)
    .orderBy('position', 'desc')
    .limit(1),
)
const insertDependency = prepare((p: PlanTables['dependencies']) => db.insertInto('dependencies').values({ ...p }))
const deleteDependencies = prepare((p: TaskId) =>
  db.deleteFrom('dependencies').where('projectId', '=', p.projectId).where('taskKey', '=', p.key),
)

export function findTask(store: Store, id: TaskId): TaskRow | undefined {
  return store.get(taskByKey(id))
}

export function getTask(store: Store, id: TaskId): TaskRow {
  const task = findTask(store, id)
  if (!task) throw new MusterError('not_found', `There is no task "${id.key}".`)
  return task
}

export function directDependants(store: Store, id: TaskId): string[] {
  return store.all(dependantKeys(id)).map(({ taskKey }) => taskKey)
}

export function directDependencies(store: Store, id: TaskId): string[] {
  return store.all(dependencyKeys(id)).map(({ dependsOn }) => dependsOn)
}

/** The most dependencies that one of this task's first dependants has, counted no further than `most`. */
export function widestFanIn(store: Store, { projectId, key }: TaskId, most: number): number {
  const dependants = store.all(someDependantKeys({ projectId, key, limit: 8 }))
  const places = dependants.map(
    ({ taskKey }) => store.get(dependencyAt({ projectId, key: taskKey, most }))?.position ?? 0,
  )
  return Math.max(0, ...places) + 1
}

export function setDependencies(store: Store, id: TaskId, keys: readonly string[]): void {
  store.run(deleteDependencies(id))
  for (const [position, dependsOn] of keys.entries()) {
    store.run(insertDependency({ projectId: id.projectId, taskKey: id.key, position, dependsOn }))
  }
}

/** Loads a project's tasks with their dependencies, in the plan's order. */
export function loadGraph(store: Store, projectId: string): GraphTask[] {
  const edges = store.all(
    db.selectFrom('dependencies').selectAll().where('projectId', '=', projectId).orderBy('taskKey').orderBy('position'),
  )
  const byTask = Map.groupBy(edges, ({ taskKey }) => taskKey)
  return store
    .all(db.selectFrom('tasks').selectAll().where('projectId', '=', projectId).orderBy('position'))
    .map((task) => ({ ...task, dependsOn: byTask.get(task.key)?.map(({ dependsOn }) => dependsOn) ?? [] }))
}

const updates = new Map<string, (args: Patch & TaskId) => Query<unknown>>()

/** Changes the row, and `task` with it. */
export function updateTask(store: Store, task: TaskRow, patch: TaskPatch): void {
  writeTask(store, task, patch)
}

/** Only `run/transitions.ts` may import this, since it also writes the status. Each set of columns is compiled once. */
export function writeTask(store: Store, task: TaskRow, patch: Patch): void {
  const changed = Object.fromEntries(
    Object.entries(patch).filter(([name, value]) => value !== undefined && value !== task[name as keyof TaskRow]),
  )
  const columns = Object.keys(changed).join()
  if (!columns) return
  let update = updates.get(columns)
  if (!update) updates.set(columns, (update = prepare(buildUpdate)))
  store.run(update({ ...changed, projectId: task.projectId, key: task.key }))
  Object.assign(task, changed)
  store.changed('task', task.projectId, task.key)
}

function buildUpdate({ projectId, key, ...patch }: Patch & TaskId): Compilable {
  return db.updateTable('tasks').set(patch).where('projectId', '=', projectId).where('key', '=', key)
}

export function deleteTask(store: Store, { projectId, key }: TaskId): void {
  store.run(db.deleteFrom('tasks').where('projectId', '=', projectId).where('key', '=', key))
}

/** A task is cleared when it is done and, if it has a gate, the user has approved its current output. */
export function isCleared(task: TaskRow): boolean {
  return task.status === 'done' && (task.gate === null || task.decision === 'approved')
}

/** The task came to no result, and runs again only if the user continues. */
export function isStopped({ status }: TaskRow): boolean {
  return status === 'failed' || status === 'blocked' || status === 'cancelled'
}

/** No task builds on a leaf, so its result goes to the user. */
export function isLeaf(task: TaskRow): boolean {
  return task.rank === 0
}

export function awaitsDelivery(task: TaskRow): boolean {
  return isCleared(task) && isLeaf(task) && !task.delivered && task.output !== null
}

export const awaitsDecision = (task: TaskRow): boolean => task.status === 'done' && !isCleared(task) && !task.decision
