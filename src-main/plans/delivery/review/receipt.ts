import { MusterError } from '../../../contract/errors.ts'
import type { Output, Receipt } from '../../../contract/outputs.ts'
import { getAgent } from '../../../crews/agents.ts'
import { memoryUsedBy } from '../../../memory/used.ts'
import { spendByTask } from '../../../models/money/spend.ts'
import type { Store } from '../../../store/store.ts'
import type { PlanServices } from '../../services.ts'
import { personOf } from '../../task-views.ts'
import { getTask } from '../../tasks.ts'
import { noticeEdits } from '../outcome.ts'
import { findOutput } from '../outputs.ts'
import { lineageOf, sumUp } from '../reading.ts'
import { citationsOf } from './cited-sources.ts'

export function getOutput(store: Store, projectId: string, path: string): Output {
  const { retired, ...output } = findOutput(store, projectId, path) ?? { retired: true as const }
  if (retired) throw new MusterError('not_found', `"${path}" is not one of this project's outputs.`)
  return output as Output
}

/** What stands behind an output, from the records of what was really read and spent. */
export async function receiptOf(services: PlanServices, projectId: string, path: string): Promise<Receipt> {
  const { store, workspace } = services
  noticeEdits(services, projectId, path)
  const output = getOutput(store, projectId, path)
  const keys = lineageOf(services, { projectId, key: output.taskKey })
  const spend = spendByTask(store, projectId)
  const tasks = Array.from(keys, (key) => getTask(store, { projectId, key }))
    .sort((a, b) => a.position - b.position)
    .map((task) => {
      const { costUsd, models } = spend.get(task.key) ?? { costUsd: 0, models: [] }
      const by = task.agentId === null ? personOf(store, task) : getAgent(store, task.agentId).name
      return { key: task.key, title: task.title, by: by ?? 'You', models, costUsd, reusedAt: task.reusedAt }
    })

  const reads = [...keys].flatMap((key) => workspace.sources(projectId, key))
  const reading = sumUp(services, projectId, reads)
  const tried = new Set(reads.map(({ source }) => source))
  const inputs = (await workspace.list(projectId, 'inputs')).map((file) => file.path)
  const isPersons = getTask(store, { projectId, key: output.taskKey }).agentId === null
  return {
    ...output,
    ...reading,
    ...memoryUsedBy(store, projectId, keys),
    ...(await citationsOf(services, projectId, path).catch(() => ({ citations: [], calculations: [] }))),
    unread: isPersons ? [] : inputs.filter((input) => !tried.has(input)),
    unreadable: [...reading.unreadable, ...workspace.leftOut(projectId)],
    tasks,
    costUsd: tasks.reduce<number | null>(
      (sum, { costUsd }) => (sum === null || costUsd === null ? null : sum + costUsd),
      0,
    ),
  }
}
