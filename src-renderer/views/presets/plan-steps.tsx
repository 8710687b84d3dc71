import type { ReactNode } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import type { Plan } from '../../../src-main/contract/plan-file.ts'
import { Select } from '../../ui/select.tsx'
import type { Editing } from './edits.ts'

const SHOWN = 100

interface PlanStepsProps {
  plan: Plan
  team: Editing
  onChange: (doers: Editing['doers']) => void
}

/** The tasks that come with a team, and who does each. They are edited in the project, on its graph. */
export function PlanSteps({ plan: { tasks }, team: { agents, doers }, onChange }: PlanStepsProps): ReactNode {
  const titles = new Map(tasks.map(({ key, title }) => [key, title ?? key]))
  return (
    <ol aria-label="Tasks" className="flex flex-col divide-y">
      {tasks.slice(0, SHOWN).map(({ key, role, instructions, dependsOn = [], assignee, output, gate }) => {
        const facts = [
          dependsOn.length > 0 && `After ${clip(dependsOn.map((other) => titles.get(other)).join(', '), 200)}`,
          gate && 'Waits for your approval',
          output && `Writes ${output}`,
        ].filter(Boolean)
        return (
          <li key={key} className="flex flex-col gap-0.5 py-2 first:pt-0 last:pb-0">
            <div className="flex items-center justify-between gap-3">
              <span className="truncate font-medium">{titles.get(key)}</span>
              <Select
                quiet
                label={`Who does ${titles.get(key)}`}
                className="max-w-56"
                disabled={assignee !== undefined}
                value={doers[key] ?? null}
                placeholder={assignee ?? role ?? 'A generalist'}
                options={agents.map((agent) => ({ value: agent.key, label: agent.name }))}
                onChange={(doer) => onChange({ ...doers, [key]: doer })}
              />
            </div>
            <p className="wrap-break-word text-muted">{clip(instructions, 400)}</p>
            {facts.length > 0 && <p className="text-sm">{facts.join(' · ')}</p>}
          </li>
        )
      })}
      {tasks.length > SHOWN && <li className="pt-2 text-muted">And {tasks.length - SHOWN} more</li>}
    </ol>
  )
}
