import type { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { slug } from '../../contract/format.ts'
import { TASK_LIMIT } from '../../contract/plan-file.ts'
import type { planMethods } from '../../contract/plans.ts'
import { UNDER_WAY } from '../../contract/projects.ts'
import { listAgents } from '../../crews/agents.ts'
import { personNamed } from '../../crews/directory/people.ts'
import { projectRow } from '../../projects/projects.ts'
import { openSignals } from '../../signals/signals.ts'
import { fromJson, toFlag, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { restate } from '../delivery/outcome.ts'
import { descendants, inOrder } from '../format/graph.ts'
import { numbered } from '../format/output-names.ts'
import { tooManyTasks } from '../format/plan-file.ts'
import type { PlanServices } from '../services.ts'
import type { GraphTask, TaskId } from '../tables.ts'
import { loadGraph, setDependencies, updateTask } from '../tasks.ts'
import { assertAtRest } from './pause.ts'
import { makeReady, reconcile, setOutput } from './progress.ts'
import { resetTask } from './rerun.ts'
import { dropStage } from './stages.ts'
import { dropAttempt, insertTask, removeAddedBy, restructure } from './structure.ts'
import { moveProject, moveTask } from './transitions.ts'

// The user's changes to a graph. Each runs inside `editPlan`, so a refused edit changes nothing.

type Input<Name extends keyof typeof planMethods> = z.output<(typeof planMethods)[Name]['input']>

export type TaskEdit = Input<'tasks.update'>

export function addTask(services: PlanServices, { projectId, task }: Input<'tasks.add'>): string {
  const { store } = services
  const graph = loadGraph(store, projectId)
  if (graph.length >= TASK_LIMIT) throw tooManyTasks(graph.length + 1)
  const added = { ...task, key: task.key ?? freeKey(graph, task.title), dependsOn: [...new Set(task.dependsOn)] }
  inOrder([...graph, added])
  insertTask(store, projectId, (graph.at(-1)?.position ?? -1) + 1, added)
  setDependencies(store, { projectId, key: added.key }, added.dependsOn)
  ungroup(store, graph, added.dependsOn)
  afterEdit(services, projectId, [])
  return added.key
}

export function editTask(services: PlanServices, edit: TaskEdit): void {
  const { store } = services
  const { projectId, title, instructions, gate, model, reuse, assignee, status, output } = edit
  const { graph, task } = editable(store, edit)
  const dependsOn = [...new Set(edit.dependsOn ?? task.dependsOn)]
  inOrder(
    graph.map((other) => (other === task ? { ...task, dependsOn } : other)),
    (other) => other.title,
  )
  const rewired = [...dependsOn, ...task.dependsOn].filter(
    (key) => dependsOn.includes(key) !== task.dependsOn.includes(key),
  )
  // An added task that the user wires up by hand becomes part of the plan.
  for (const other of graph) if (rewired.includes(other.key)) updateTask(store, other, { addedBy: null })
  const isReworded = (instructions ?? task.instructions) !== task.instructions
  const changed = rewired.length > 0 || isReworded
  if (changed || [title, gate, model].some((value) => value !== undefined))
    ungroup(store, graph, [task.key, ...rewired])

  setDependencies(store, task, dependsOn)
  // A new question has not been answered, so a delivery that is still queued must wait for it too.
  const decision = gate === undefined || gate === task.gate ? undefined : null
  if (decision === null && task.status === 'done') dropAttempt(services, task)
  if (model && model !== task.model && task.status !== 'done') dropAttempt(services, task)
  if (reuse !== undefined) setReuse(services, graph, task, reuse)
  updateTask(store, task, { title, instructions, gate, model, decision })
  if (assignee !== undefined) assign(services, task, assignee)
  if (output !== undefined && output !== task.output) {
    if ((status ?? task.status) !== 'done') {
      throw new MusterError('invalid', 'Only a finished task has an output to edit.', 'Mark it done as well.')
    }
    dropAttempt(services, task)
    setOutput(services, task, output)
  }
  const moved = status !== undefined && status !== task.status
  if (moved) {
    resetTask(services, task)
    if (status === 'done') moveTask(store, task, 'finish')
    else if (status === 'failed') moveTask(store, task, 'fail', { error: 'Marked as failed by you.' })
    else if (status === 'cancelled') moveTask(store, task, 'cancel')
  }
  const isOutdated = changed && !(moved && status === 'done')
  if (isOutdated && isReworded) removeAddedBy(services, projectId, [task.key])
  afterEdit(services, projectId, isOutdated ? [task.key] : [])
}

/** It holds for all copies of an `each` task, so that they stay one task that the next run's files fill again. */
function setReuse(services: PlanServices, graph: GraphTask[], task: GraphTask, reuse: boolean): void {
  const template = fromJson(task.template)
  for (const copy of template ? graph.filter((other) => other.template === task.template) : [task]) {
    if (copy.reuse === toFlag(reuse)) continue
    if (copy.status !== 'done') dropAttempt(services, copy)
    updateTask(services.store, copy, { reuse: toFlag(reuse), template: template && toJson({ ...template, reuse }) })
  }
}

/**
 * Ends an archived agent's work. Nobody takes its place before the next Start or Continue, so in a run that goes on its
 * tasks fail as they come up.
 */
export function releaseTasks(services: PlanServices, projectId: string, agentId: string): void {
  const { store } = services
  for (const task of loadGraph(store, projectId).filter((task) => task.agentId === agentId)) {
    updateTask(store, task, { pinned: 0 })
    if (task.status !== 'ready' && task.status !== 'running') continue
    dropAttempt(services, task)
    if (!projectRow(store, projectId).paused) makeReady(services, task)
  }
}

/** The work of the tasks that read an attachment no longer holds once that is removed or replaced. */
export function outdateReaders(services: PlanServices, projectId: string, taskKeys: string[]): void {
  assertAtRest(services.store, projectId)
  const readers = loadGraph(services.store, projectId).flatMap(({ key }) => (taskKeys.includes(key) ? key : []))
  if (readers.length > 0) afterEdit(services, projectId, readers)
}

/** The graph and one of its tasks, unless that task may not be changed now. */
export function editable(store: Store, { projectId, key }: TaskId): { graph: GraphTask[]; task: GraphTask } {
  const graph = loadGraph(store, projectId)
  const task = graph.find((other) => other.key === key)
  if (!task) throw new MusterError('not_found', `There is no task "${key}".`)
  const gates = openSignals(store, projectId).flatMap(({ kind, taskKey }) => (kind === 'decision' && taskKey) || [])
  if (gates.includes(key) || descendants(graph, gates).has(key)) {
    throw new MusterError(
      'invalid',
      `"${task.title}" waits on an open gate, so it cannot be changed.`,
      'Decide at the gate first.',
    )
  }
  return { graph, task }
}

function assign(services: PlanServices, task: GraphTask, to: TaskEdit['assignee']): void {
  const { store } = services
  const agentId = to && 'agentId' in to ? to.agentId : null
  if (agentId && !listAgents(store, task.projectId).some(({ id, archived }) => id === agentId && !archived)) {
    throw new MusterError('invalid', "That agent is not on this project's team.")
  }
  const personId = to && 'person' in to ? personNamed(store, to.person).id : null
  if (task.status !== 'done' && (agentId !== task.agentId || personId !== task.personId)) dropAttempt(services, task)
  updateTask(store, task, { agentId, personId, pinned: to ? 1 : 0 })
}

/** Once one task of an `each` differs from the rest, they can no longer be written as one. */
export function ungroup(store: Store, graph: GraphTask[], keys: string[]): void {
  const touched = new Set(keys)
  const templates = new Set(graph.filter(({ key }) => touched.has(key)).map(({ template }) => template))
  for (const task of graph) if (templates.has(task.template)) updateTask(store, task, { template: null })
}

export function freeKey(graph: { key: string }[], title = ''): string {
  const wanted = slug(title) || 'task'
  const taken = new Set(graph.map(({ key }) => key))
  let number = 1
  while (taken.has(numbered(wanted, number))) number++
  return numbered(wanted, number)
}

/** Derives again what follows from the graph. The work of the tasks in `changed` is outdated. */
export function afterEdit(services: PlanServices, projectId: string, changed: string[]): void {
  const { store } = services
  restructure(services, projectId, changed)
  const { status } = projectRow(store, projectId)
  if (status === 'planning') return
  dropStage(services, projectId)
  if (UNDER_WAY.includes(status)) {
    moveProject(store, projectId, 'backToTasks')
    reconcile(services, projectId)
    services.jobs.dispatch(projectId)
  }
  restate(store, projectId)
}
