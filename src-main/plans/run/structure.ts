import type { Insertable } from 'kysely'
import { assemble, settleTeam } from '../../crews/assembly/assembly.ts'
import { personNamed } from '../../crews/directory/people.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import { fromJson, prepare, queryBuilder, toFlag, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { setOutputs } from '../delivery/outputs.ts'
import { renameResult } from '../delivery/renaming.ts'
import type { NewTask } from '../format/expand.ts'
import { descendants, inOrder, ranks } from '../format/graph.ts'
import { checkOutputName, fileNames } from '../format/output-names.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, PlanTables, TaskRow } from '../tables.ts'
import { asPlanned } from '../task-views.ts'
import { deleteTask, loadGraph, setDependencies, updateTask } from '../tasks.ts'
import { moveTask } from './transitions.ts'

// What a graph is made of, and what follows from changing that. All of it runs in the caller's transaction.

const db = queryBuilder<PlanTables>()
const insertRow = prepare((p: Insertable<PlanTables['tasks']>) => db.insertInto('tasks').values({ ...p }))

type Definition = Pick<
  TaskRow,
  'title' | 'role' | 'skills' | 'outputName' | 'checks' | 'gate' | 'instructions' | 'template' | 'model' | 'reuse'
>

export function define(task: NewTask): Definition {
  return {
    title: task.title ?? task.key,
    role: task.role ?? 'generalist',
    skills: toJson(task.skills ?? []),
    outputName: task.output === undefined ? null : checkOutputName(task.key, task.output),
    checks: task.checks ? toJson(task.checks) : null,
    gate: task.gate ?? null,
    instructions: task.instructions,
    model: task.model ?? 'main',
    reuse: toFlag(task.reuse ?? false),
    template: task.template ? toJson(task.template) : null,
  }
}

/** Inserts the task without its dependencies, since those tasks may not exist yet. */
export function insertTask(store: Store, projectId: string, position: number, task: NewTask): void {
  const personId = task.assignee ? personNamed(store, task.assignee).id : null
  store.run(insertRow({ projectId, key: task.key, position, personId, pinned: toFlag(!!personId), ...define(task) }))
}

/** Replaces the project's graph with `tasks`. A task that keeps its key keeps its state and its due date. */
export function storePlan(services: PlanServices, projectId: string, tasks: NewTask[]): void {
  const { store } = services
  inOrder(tasks)
  const graph = loadGraph(store, projectId)
  const earlier = new Map(asPlanned(graph).map((task) => [task.key, task]))
  const planned = new Set(tasks.map(({ key }) => key))
  const changed = tasks.flatMap((task, position) => {
    const old = earlier.get(task.key)
    return old && redefine(services, old, position, task) ? task.key : []
  })
  const dropped = [...earlier.values()].filter(({ key }) => !planned.has(key))
  for (const task of dropped) removeTask(services, task)
  const taken = graph.filter(({ key, addedBy }) => addedBy !== null && planned.has(key))
  for (const task of taken) removeTask(services, task)
  removeAddedBy(services, projectId, [...changed, ...[...dropped, ...taken].map(({ key }) => key)])
  const staying = loadGraph(store, projectId).filter(({ addedBy }) => addedBy !== null)
  const added = Map.groupBy(staying, ({ addedBy }) => addedBy)
  for (const [position, task] of tasks.entries())
    if (!earlier.has(task.key)) insertTask(store, projectId, position, task)
  for (const { key, dependsOn } of tasks) {
    const own = added.get(key) ?? []
    setDependencies(store, { projectId, key }, [...dependsOn, ...own.map((task) => task.key)])
  }
  restructure(services, projectId, changed)
}

/** The tasks that a task has added stay for as long as it stays as it was. Each comes after its parent in the graph. */
export function removeAddedBy(services: PlanServices, projectId: string, keys: string[]): void {
  const parents = new Set(keys)
  for (const task of loadGraph(services.store, projectId)) {
    if (task.addedBy === null || !parents.has(task.addedBy)) continue
    parents.add(task.key)
    removeTask(services, task)
  }
}

/** Stores a task's new definition, and tells whether its work has to be done again. */
function redefine(services: PlanServices, old: GraphTask, position: number, task: NewTask): boolean {
  const { store } = services
  const next = define(task)
  const personId = task.assignee ? personNamed(store, task.assignee).id : null
  const reassigned = personId !== (old.pinned ? old.personId : null)
  const changed =
    reassigned ||
    old.dependsOn.toSorted().join('\n') !== task.dependsOn.toSorted().join('\n') ||
    (['role', 'skills', 'checks', 'instructions'] as const).some((name) => old[name] !== next[name]) ||
    (next.outputName !== null && next.outputName !== old.outputName && !renameResult(services, old, next.outputName))
  updateTask(store, old, {
    ...next,
    position,
    ...(reassigned && { personId, agentId: null, pinned: toFlag(!!personId) }),
  })
  return changed
}

export function removeTask(services: PlanServices, task: TaskRow): void {
  dropAttempt(services, task)
  setOutputs(services.store, task, [])
  deleteTask(services.store, task)
}

/** Ends what is under way for a task, so that its next run is a new attempt with a new prompt. */
export function dropAttempt({ store, jobs }: PlanServices, task: TaskRow): void {
  if (task.jobId !== null) jobs.stop(task.jobId, 'cancelled')
  if (task.status !== 'ready' && task.status !== 'running') return updateTask(store, task, { jobId: null })
  withdrawSignals(store, task.projectId, { taskKey: task.key })
  moveTask(store, task, 'dropAttempt')
}

/** Finished work that rests on something changed is marked stale; unfinished work starts afresh. */
export function outdate(services: PlanServices, task: TaskRow): void {
  if (task.status === 'done') updateTask(services.store, task, { stale: 1 })
  else dropAttempt(services, task)
}

/** The task that added this one has not read its result yet, so no change to it outdates that task's attempt. */
export const isAwaitedBy = (task: TaskRow, parent: TaskRow): boolean =>
  task.addedBy === parent.key && task.status !== 'done' && parent.status !== 'done'

function withoutAwaited(graph: GraphTask[], changed: string[]): GraphTask[] {
  const added = graph.filter(({ key, addedBy }) => addedBy !== null && changed.includes(key))
  return graph.map((parent) => {
    const awaited = added.flatMap((task) => (isAwaitedBy(task, parent) ? task.key : []))
    return awaited.length === 0
      ? parent
      : { ...parent, dependsOn: parent.dependsOn.filter((key) => !awaited.includes(key)) }
  })
}

/** Derives ranks, file names and the team again. The work of the tasks in `changed`, and all behind them, is outdated. */
export function restructure(services: PlanServices, projectId: string, changed: string[] = []): void {
  const { store } = services
  const graph = loadGraph(store, projectId)
  const rank = ranks(graph)
  const names = fileNames(
    graph.filter(({ key }) => rank.get(key) === 0).map((leaf) => ({ ...leaf, kept: leaf.output && leaf.fileName })),
  )
  const outdated = new Set([...changed, ...descendants(withoutAwaited(graph, changed), changed)])
  for (const task of graph) {
    const fileName = names.get(task.key) ?? null
    if ((fileName === null) !== (task.fileName === null)) {
      // A leaf is told to write a deliverable, and any other task to report to its dependants.
      if (task.status !== 'done') dropAttempt(services, task)
      if (task.delivered) setOutputs(store, task, [])
      updateTask(store, task, { delivered: 0 })
    }
    updateTask(store, task, { rank: rank.get(task.key), fileName })
    if (outdated.has(task.key)) outdate(services, task)
  }
  staff(services, projectId, graph)
  store.changed('tasks', projectId)
  store.changed('project', projectId)
}

/** Gives out the unfinished tasks that nobody has been chosen for. It runs again at each start, for a new crew. */
export function staff(services: PlanServices, projectId: string, graph: GraphTask[]): void {
  const { store } = services
  const open = graph.filter((task) => !task.pinned && task.status !== 'done')
  const staffing = assemble(
    store,
    projectId,
    open.map(({ key, role, skills }) => ({ key, role, skills: fromJson(skills) })),
  )
  for (const task of open) {
    const taker = { agentId: null, personId: null, ...staffing.get(task.key) }
    if (taker.agentId === task.agentId && taker.personId === task.personId) continue
    // An edit or an added task can change the team while the run moves, and no running attempt is lost to that.
    if (task.agentId !== null && task.jobId !== null && services.jobs.get(task.jobId).status === 'running') continue
    dropAttempt(services, task)
    updateTask(store, task, taker)
  }
  const counts = new Map<string, number>()
  for (const { agentId } of graph) if (agentId) counts.set(agentId, (counts.get(agentId) ?? 0) + 1)
  settleTeam(store, projectId, counts)
}
