import type { Spend } from '../contract/models.ts'
import type { Plan, PlanTask } from '../contract/plan-file.ts'
import type { Task, TaskSummary } from '../contract/plans.ts'
import type { CrewTables } from '../crews/tables.ts'
import { spendByTask, spendOf } from '../models/money/spend.ts'
import { projectRow, readBrief } from '../projects/projects.ts'
import { fromJson, prepare, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { workFile } from './delivery/handover.ts'
import type { PlanServices } from './services.ts'
import type { GraphTask, TaskId, TaskRow } from './tables.ts'
import { directDependencies, findTask, getTask, loadGraph } from './tasks.ts'

const personById = prepare((p: { id: string }) =>
  queryBuilder<CrewTables>().selectFrom('people').select('name').where('id', '=', p.id),
)

export function personOf(store: Store, { personId }: TaskRow): string | null {
  return personId === null ? null : (store.get(personById({ id: personId }))?.name ?? null)
}

function summarise(store: Store, task: GraphTask, spend: Spend | undefined): TaskSummary {
  const { key, title, role, status, dependsOn, agentId, gate, attempts, due, error, startedAt, finishedAt } = task
  return {
    key,
    title,
    role,
    model: task.model,
    reuse: task.reuse === 1,
    reusedAt: task.reusedAt,
    status,
    dependsOn,
    addedBy: task.addedBy,
    agentId,
    person: personOf(store, task),
    gate,
    approved: task.decision === 'approved',
    stale: task.stale === 1,
    attempts,
    costUsd: spend ? spend.costUsd : 0,
    costEstimated: spend?.estimated ?? false,
    due,
    error,
    startedAt,
    finishedAt,
  }
}

function summariseWithSpend(store: Store, task: TaskRow): TaskSummary {
  const spend = spendOf(store, task.projectId, task.key)
  return summarise(store, { ...task, dependsOn: directDependencies(store, task) }, spend)
}

export function taskSummary(store: Store, id: TaskId): TaskSummary | undefined {
  const task = findTask(store, id)
  return task && summariseWithSpend(store, task)
}

export function listTasks(store: Store, projectId: string): TaskSummary[] {
  const spend = spendByTask(store, projectId)
  return loadGraph(store, projectId).map((task) => summarise(store, task, spend.get(task.key)))
}

export function taskDetail(services: PlanServices, id: TaskId): Task {
  const { store } = services
  const task = getTask(store, id)
  const { instructions, outputName, output } = task
  return {
    ...summariseWithSpend(store, task),
    instructions,
    outputName,
    output,
    file: workFile(services, task),
    skills: fromJson(task.skills),
    checks: fromJson(task.checks),
  }
}

/** Without the tasks that tasks have added, which belong to one run and not to the plan. */
export function asPlanned(graph: GraphTask[]): GraphTask[] {
  const added = new Set(graph.flatMap(({ key, addedBy }) => (addedBy === null ? [] : key)))
  return graph
    .filter(({ key }) => !added.has(key))
    .map((task) => ({ ...task, dependsOn: task.dependsOn.filter((key) => !added.has(key)) }))
}

/** The graph as a plan file would give it, with the tasks of an `each` folded back into one. */
export function toPlan(store: Store, projectId: string): Plan {
  const graph = asPlanned(loadGraph(store, projectId))
  const keyInPlan = new Map(graph.map((task) => [task.key, fromJson(task.template)?.key ?? task.key]))
  const tasks = new Map<string, PlanTask>()
  for (const task of graph) {
    const skills = fromJson(task.skills)
    const planned = fromJson(task.template) ?? {
      key: task.key,
      title: task.title,
      role: task.role,
      instructions: task.instructions,
      skills: skills.length > 0 ? skills : undefined,
      gate: task.gate ?? undefined,
      assignee: (task.pinned && personOf(store, task)) || undefined,
      output: task.outputName ?? undefined,
      checks: fromJson(task.checks) ?? undefined,
      model: task.model === 'fast' ? task.model : undefined,
      reuse: task.reuse === 1 || undefined,
    }
    const dependsOn = [...new Set(task.dependsOn.map((key) => keyInPlan.get(key) ?? key))]
    const output = task.rank === 0 ? planned.output : undefined
    tasks.set(planned.key, { ...planned, output, dependsOn: dependsOn.length > 0 ? dependsOn : undefined })
  }
  const { brief } = readBrief(store, projectId)
  return { title: projectRow(store, projectId).title, brief: brief || undefined, tasks: [...tasks.values()] }
}
