import type { ReactNode } from 'react'
import { describeModels, type RunPreview } from '../../../src-main/contract/plans.ts'
import type { Project } from '../../../src-main/contract/projects.ts'
import { type Query, useQuery } from '../../app/query.ts'
import { formatEstimate, formatLimit } from '../../ui/format.ts'
import { Notice } from '../../ui/notice.tsx'
import { useScope } from './scope.tsx'

export function useRunPreview(stale: boolean): Query<RunPreview> {
  return useQuery('projects.resume', { projectId: useScope().projectId, stale }, ['tasks', 'task', 'agents', 'project'])
}

interface ForecastProps {
  preview: RunPreview
  project: Project
  /** The preview is priced for the project's model, so it says nothing of another. */
  otherModel?: boolean
}

/** The cost range of a run, and what the user should know before starting it. */
export function Forecast({ preview, project, otherModel }: ForecastProps): ReactNode {
  const { cost, warnings, run, held } = preview
  const left = project.budgetUsd - (project.costUsd ?? 0)
  // The range covers tasks. With none to run, planning or the review still costs something.
  const ranged = !otherModel && run.length + held.length > 0
  const budget = `It never spends more than its budget of ${formatLimit(project.budgetUsd)}.`
  const guard = cost || otherModel ? budget : `${budget} The model has no known price, so a high estimate counts.`
  return (
    <div className="flex flex-col gap-2">
      <p>
        {ranged && <span className="block font-medium tabular-nums">{formatEstimate(cost)}</span>}
        {ranged && <span className="block text-muted">{describeModels(preview)}</span>}
        <span className="text-muted">{guard}</span>
      </p>
      {ranged && cost && cost.highUsd > Math.max(left, 0) && (
        <Notice tone="need">The budget may not be enough. If it runs out, the run waits and asks you.</Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="need">
          {warning}
        </Notice>
      ))}
    </div>
  )
}
