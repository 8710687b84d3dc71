import { CalendarDays, History, Recycle } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { cx } from '../../ui/cx.ts'
import { formatCost, formatDay, isOverdue } from '../../ui/format.ts'
import { type State, STATES } from '../../ui/status.tsx'
import { useScope } from './scope.tsx'

const STALE: State = { word: 'Out of date', tone: 'need', icon: History }
const REUSED: State = { word: 'Reused', tone: 'done', icon: Recycle }

export function taskState(task: TaskSummary, signals: readonly Signal[]): State {
  if (signals.some((signal) => signal.taskKey === task.key)) return STATES.signal
  if (task.stale) return STALE
  return task.status === 'done' && task.reusedAt !== null ? REUSED : STATES[task.status]
}

/** Nothing until the task has cost something. A reused result gives its day in place of a cost. */
export function taskCost({ costUsd, costEstimated, reusedAt }: TaskSummary): string {
  if (reusedAt !== null) return `from ${formatDay(reusedAt)}`
  return costUsd === 0 ? '' : formatCost(costUsd, costEstimated)
}

export function personName(name: string): string {
  return name.toLowerCase() === 'me' ? 'You' : name
}

/** The avatar of whoever does the task, with the role, or with the name of a person. */
export function Assignee({ task, className }: { task: TaskSummary; className?: string }): ReactNode {
  const agent = useScope().agents.get(task.agentId ?? '')
  return (
    <span className={cx('flex min-w-0 items-center gap-1.5', className)}>
      {task.person !== null && <Avatar size="sm" name={personName(task.person)} />}
      {task.person === null && agent && <Avatar size="sm" name={agent.name} color={agent.color} />}
      <span className="truncate first-letter:uppercase">
        {task.person === null ? task.role : personName(task.person)}
      </span>
    </span>
  )
}

/** `worded` shows the word that otherwise only a screen reader gets. */
export function Due({ day, met, worded }: { day: string; met: boolean; worded?: boolean }): ReactNode {
  const late = !met && isOverdue(day)
  return (
    <span className={cx('inline-flex shrink-0 items-center gap-1 text-sm', late ? 'text-fail' : 'text-muted')}>
      <CalendarDays className="size-3" />
      <span className={cx(!worded && 'sr-only')}>{late ? 'Overdue' : 'Due'}</span>
      {formatDay(day)}
    </span>
  )
}
