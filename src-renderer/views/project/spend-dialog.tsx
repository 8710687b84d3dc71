import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { modelName, type Spend } from '../../../src-main/contract/models.ts'
import { useQuery } from '../../app/query.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { formatCompact, formatCost, formatLimit } from '../../ui/format.ts'
import { Loaded, ProgressBar } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { useScope, useTasks } from './scope.tsx'

const LISTED = 100
const VIEWS = [
  { value: 'task', label: 'By task' },
  { value: 'agent', label: 'By agent' },
  { value: 'model', label: 'By model' },
] as const
const HEADINGS = { task: 'Task', agent: 'Agent', model: 'Model' }

export function SpendDialog({ budgetUsd, onClose }: { budgetUsd: number; onClose: () => void }): ReactNode {
  const { projectId, agents } = useScope()
  const tasks = useTasks(({ byKey }) => byKey)
  const spend = useQuery('spend.get', { projectId }, ['project'])
  const [view, setView] = useState<keyof typeof HEADINGS>(tasks.size > 0 ? 'task' : 'agent')
  const taskName = (key: string | null): string =>
    key === null ? 'Planning, review and chats' : (tasks.get(key)?.title ?? 'A removed task')
  const agentName = (id: string | null): string => agents.get(id ?? '')?.name ?? 'Planner and reviewer'

  return (
    <Dialog title="Spend" onClose={onClose}>
      <Loaded query={spend}>
        {({ total, byTask, byAgent, byModel }) => (
          <>
            <Total total={total} budgetUsd={budgetUsd} />
            {total.calls > 0 && (
              <>
                <Tabs label="Spend" tabs={VIEWS} value={view} onChange={setView} />
                <SpendTable
                  heading={HEADINGS[view]}
                  rows={
                    {
                      task: byTask.map((row) => ({ ...row, name: taskName(row.taskKey) })),
                      agent: byAgent.map((row) => ({ ...row, name: agentName(row.agentId) })),
                      model: byModel.map((row) => ({ ...row, name: modelName(row.model) })),
                    }[view]
                  }
                />
              </>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

function Total({ total, budgetUsd }: { total: Spend; budgetUsd: number }): ReactNode {
  const { costUsd, estimated, calls, cachedTokens } = total
  return (
    <div className="flex flex-col gap-2">
      <p className="tabular-nums">
        <span className="text-xl font-semibold">{formatCost(costUsd, estimated)}</span>
        {costUsd !== null && <span className="text-muted"> of {formatLimit(budgetUsd)}</span>}
      </p>
      {costUsd !== null && budgetUsd > 0 && (
        <ProgressBar label="Share of the budget spent" share={costUsd / budgetUsd} />
      )}
      <p className="text-muted">
        {count(calls, 'model call')}
        {cachedTokens > 0 && `, with ${formatCompact(cachedTokens)} tokens from the cache`}.
        {costUsd === null && " Earlier calls have no known price. Set their model's price to count them."}
        {costUsd !== null &&
          estimated &&
          ' Part of this is an estimate: a price is unknown, a server sent no usage, or a call was cut off.'}
      </p>
    </div>
  )
}

function SpendTable({ heading, rows }: { heading: string; rows: (Spend & { name: string })[] }): ReactNode {
  const dearest = rows.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.inputTokens - a.inputTokens)
  return (
    <table className="w-full table-fixed text-right tabular-nums">
      {rows.length > LISTED && (
        <caption className="caption-bottom pt-2 text-left text-sm text-muted">
          The {LISTED} that cost most, of {count(rows.length, 'task')}.
        </caption>
      )}
      <thead className="text-sm text-muted">
        <tr className="h-7 *:font-medium">
          <th className="text-left">{heading}</th>
          <th className="w-14">Calls</th>
          <th className="w-20">Tokens in</th>
          <th className="w-20">Tokens out</th>
          <th className="w-24">Cost</th>
        </tr>
      </thead>
      <tbody>
        {dearest.slice(0, LISTED).map((row, index) => (
          <tr key={index} className="h-8 border-t">
            <td className="truncate text-left">{row.name}</td>
            <td className="text-muted">{row.calls}</td>
            <td className="text-muted">{formatCompact(row.inputTokens)}</td>
            <td className="text-muted">{formatCompact(row.outputTokens)}</td>
            <td>{row.costUsd === null ? 'Unknown' : formatCost(row.costUsd, row.estimated)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
