import { MusterError } from '../../../contract/errors.ts'
import type { Output, Receipt } from '../../../contract/outputs.ts'
import { getAgent } from '../../../crews/agents.ts'
import { spendByTask } from '../../../models/money/spend.ts'
import type { Store } from '../../../store/store.ts'
import { reachable } from '../../format/graph.ts'
import type { PlanServices } from '../../services.ts'
import { personOf } from '../../task-views.ts'
import { directDependencies, getTask } from '../../tasks.ts'
import { findOutput } from '../outputs.ts'

export function getOutput(store: Store, projectId: string, path: string): Output {
  const { retired, ...output } = findOutput(store, projectId, path) ?? { retired: true as const }
  if (retired) throw new MusterError('not_found', `"${path}" is not one of this project's outputs.`)
  return output as Output
}

/** What stands behind an output, from the records of what was really read and spent. */
export async function receiptOf({ store, workspace }: PlanServices, projectId: string, path: string): Promise<Receipt> {
  const output = getOutput(store, projectId, path)
  const keys = reachable([output.taskKey], (key) => directDependencies(store, { projectId, key })).add(output.taskKey)
  const spend = spendByTask(store, projectId)
  const tasks = Array.from(keys, (key) => getTask(store, { projectId, key }))
    .sort((a, b) => a.position - b.position)
    .map((task) => {
      const { costUsd, models } = spend.get(task.key) ?? { costUsd: 0, models: [] }
      const by = task.agentId === null ? personOf(store, task) : getAgent(store, task.agentId).name
      return { key: task.key, title: task.title, by: by ?? 'You', models, costUsd }
    })

  const reads = workspace.sources(projectId).filter(({ taskKey }) => taskKey !== null && keys.has(taskKey))
  const isSource = (source: string): boolean => /^(https?:\/\/|inputs\/)/.test(source)
  const read = new Set(reads.filter(({ cause }) => cause === null).map(({ source }) => source))
  const inputs = (await workspace.list(projectId, 'inputs')).map((file) => file.path)
  const causes = new Map(reads.flatMap(({ source, cause }) => (cause && !read.has(source) ? [[source, cause]] : [])))
  return {
    ...output,
    sources: [...read].filter(isSource),
    unread: inputs.filter((input) => !read.has(input) && !causes.has(input)),
    unreadable: [...causes].filter(([source]) => isSource(source)).map(([source, cause]) => ({ path: source, cause })),
    tasks,
    costUsd: tasks.reduce<number | null>(
      (sum, { costUsd }) => (sum === null || costUsd === null ? null : sum + costUsd),
      0,
    ),
  }
}
