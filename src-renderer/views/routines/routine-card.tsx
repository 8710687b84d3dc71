import { CalendarClock, FolderInput, History, Pause, Pencil, Play, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeTrigger, formatTime, type Routine } from '../../../src-main/contract/routines.ts'
import { openRuns } from '../../app/again.ts'
import { call } from '../../app/client.ts'
import { hrefOf, openProject } from '../../app/navigation.ts'
import { useAction } from '../../app/toast.ts'
import { Badge } from '../../ui/badge.tsx'
import { Button } from '../../ui/button.tsx'
import { formatCost, formatLimit } from '../../ui/format.ts'
import { Menu } from '../../ui/menu.tsx'
import { Notice } from '../../ui/notice.tsx'
import { projectState, Status } from '../../ui/status.tsx'

interface RoutineCardProps {
  routine: Routine
  onEdit: () => void
  onRemove: () => void
}

export function RoutineCard({ routine, onEdit, onRemove }: RoutineCardProps): ReactNode {
  const { id, name, watch, paused, next, timeZone, out, news, lastRun } = routine
  const [runNow, starting] = useAction(() => call('routines.run', { id }))
  const [toggle] = useAction(() => call(paused ? 'routines.resume' : 'routines.pause', { id }))
  const Icon = watch ? FolderInput : CalendarClock
  const runId = news?.projectId
  const facts: [string, ReactNode][] = [
    ['Next', next.map((at) => formatTime(at, timeZone)).join(' · ')],
    [
      'Last run',
      lastRun && (
        <a href={hrefOf({ view: 'project', projectId: lastRun.id })} className="flex gap-3 hover:underline">
          <Status state={projectState(lastRun)} />
          {formatTime(lastRun.createdAt)} · {formatCost(lastRun.costUsd, lastRun.costEstimated)}
        </a>
      ),
    ],
    [
      'Budget',
      `${formatLimit(routine.budgetUsd)} a run · ${formatCost(routine.spentThisMonthUsd)} of ${formatLimit(routine.monthlyBudgetUsd)} this month`,
    ],
    ['Outputs', out],
  ]
  return (
    <article aria-label={name} className="card flex flex-col gap-3 p-4">
      <div className="flex items-start gap-2">
        <Icon className="mt-0.5 mr-1 text-muted" />
        <div className="min-w-0 grow">
          <div className="flex items-center gap-2">
            <h2 className="truncate font-semibold">{name}</h2>
            {paused && <Badge>Paused</Badge>}
          </div>
          <p className="wrap-anywhere text-muted">{describeTrigger(routine)}</p>
        </div>
        <Button size="sm" icon={paused ? Play : Pause} onClick={toggle}>
          {paused ? 'Resume' : 'Pause'}
        </Button>
        <Button size="sm" busy={starting} onClick={runNow}>
          Run now
        </Button>
        <Menu
          label={`More for ${name}`}
          items={[
            { label: 'Edit', icon: Pencil, run: onEdit },
            lastRun !== null && { label: 'All runs', icon: History, run: () => openRuns(lastRun.id) },
            { label: 'Remove', icon: Trash2, danger: true, run: onRemove },
          ]}
        />
      </div>
      {news && news.kind !== 'ready' && (
        <Notice
          tone="need"
          action={
            runId && (
              <Button size="sm" onClick={() => openProject(runId)}>
                Open the run
              </Button>
            )
          }
        >
          {news.text}
        </Notice>
      )}
      <dl className="grid grid-cols-[5rem_1fr] gap-y-1 pl-7">
        {facts.map(
          ([label, fact]) =>
            fact && (
              <div key={label} className="contents">
                <dt className="text-muted">{label}</dt>
                <dd className="min-w-0 wrap-anywhere">{fact}</dd>
              </div>
            ),
        )}
      </dl>
    </article>
  )
}
