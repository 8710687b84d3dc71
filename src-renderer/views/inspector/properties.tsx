import { Plus, X } from 'lucide-react'
import { type ComponentProps, type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { call } from '../../app/client.ts'
import { selectTask } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { attempt } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { formatCost } from '../../ui/format.ts'
import { Menu } from '../../ui/menu.tsx'
import { type Option, Select } from '../../ui/select.tsx'
import { Status, STATES, StatusIcon } from '../../ui/status.tsx'
import { Elapsed } from '../../ui/time.tsx'
import { reach } from '../graph/structure.ts'
import { changeTask, link, type TaskChange, unlink } from '../project/edits.ts'
import { useScope, useTask } from '../project/scope.tsx'
import { personName, taskState } from '../project/task-parts.tsx'
import { TaskPicker } from '../project/task-picker.tsx'

const QUIET = 'h-7 min-w-0 rounded-md px-2 -outline-offset-1 enabled:hover:bg-hover'
const LISTED_DEPENDENCIES = 6
const SETTABLE = {
  pending: 'Do it again',
  done: 'Mark as done',
  failed: 'Mark as failed',
  cancelled: 'Cancel this task',
} as const

export function Properties({ task }: { task: TaskSummary }): ReactNode {
  const { startedAt, finishedAt, attempts, status } = task
  const timed = startedAt !== null && (finishedAt !== null || status === 'running')
  return (
    <dl className="grid grid-cols-[5rem_minmax(0,1fr)] gap-y-0.5">
      <Property name="Status">
        <StatusMenu task={task} />
      </Property>
      <Property name="Assignee">
        <AssigneeSelect task={task} />
      </Property>
      <Property name="Waits for">
        <Dependencies task={task} />
      </Property>
      <Property name="Gate">
        <GateField task={task} />
      </Property>
      <Property name="Due">
        <DueField task={task} />
      </Property>
      {attempts > 0 && (
        <Property name="Spent">
          <p className="px-2 leading-7 tabular-nums">
            {formatCost(task.costUsd)}
            {timed && (
              <>
                {' '}
                in <Elapsed from={startedAt} to={status === 'running' ? null : finishedAt} />
              </>
            )}
            {attempts > 1 && `, ${count(attempts, 'attempt')}`}
          </p>
        </Property>
      )}
    </dl>
  )
}

function Property({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-sm leading-7 text-muted">{name}</dt>
      <dd className="flex flex-col items-start *:max-w-full">{children}</dd>
    </>
  )
}

function StatusMenu({ task }: { task: TaskSummary }): ReactNode {
  const { projectId, signals, readOnly } = useScope()
  const now = task.status === 'ready' ? 'pending' : task.status
  const statuses = (['pending', 'done', 'failed', 'cancelled'] as const).filter((status) => status !== now)
  return (
    <Menu
      align="start"
      trigger={
        <button type="button" disabled={readOnly} className={cx(QUIET, 'flex items-center')}>
          <span className="sr-only">Status:</span>
          <Status state={taskState(task, signals)} />
        </button>
      }
      items={statuses.map((status) => ({
        label: SETTABLE[status],
        icon: STATES[status].icon,
        run: () => changeTask(projectId, task.key, { status }),
      }))}
    />
  )
}

function AssigneeSelect({ task }: { task: TaskSummary }): ReactNode {
  const { projectId, agents, readOnly } = useScope()
  const known = useQuery('crews.list', {}, ['crews']).data?.people.map(({ name }) => name) ?? []
  const people = [...new Set([...known, ...(task.person === null ? [] : [task.person])])]
  const choice = (assignee: TaskChange['assignee']): string => JSON.stringify(assignee)
  const options: Option[] = [
    { value: choice(null), label: 'Nobody yet', hint: `Muster finds or makes an agent for the role “${task.role}”.` },
    ...[...agents.values()]
      .filter(({ id, archived }) => !archived || id === task.agentId)
      .map(({ id, name, role }) => ({ value: choice({ agentId: id }), label: name, hint: role, group: 'Agents' })),
    ...people.map((person) => ({ value: choice({ person }), label: personName(person), group: 'People' })),
  ]
  const current =
    task.person === null ? (task.agentId === null ? null : { agentId: task.agentId }) : { person: task.person }
  return (
    <Select
      quiet
      label="Assignee"
      className="text-ink!"
      disabled={readOnly}
      options={options}
      value={choice(current)}
      onChange={(value) => changeTask(projectId, task.key, { assignee: JSON.parse(value) as TaskChange['assignee'] })}
    />
  )
}

function Dependencies({ task: { key, dependsOn } }: { task: TaskSummary }): ReactNode {
  const scope = useScope()
  const [shown, setShown] = useState(LISTED_DEPENDENCIES)
  // What follows this task would close a cycle.
  const except = (): Set<string> => new Set([...reach(scope.tasks.getState().structure.children, key), ...dependsOn])
  const trigger = (
    <Button variant="ghost" icon={Plus} aria-label="Add a task to wait for" className="px-2! font-normal">
      Add
    </Button>
  )
  return (
    <>
      {dependsOn.slice(0, shown).map((from) => (
        <Dependency key={from} from={from} to={key} />
      ))}
      {dependsOn.length > shown && (
        <button type="button" className={cx(QUIET, 'text-muted')} onClick={() => setShown(shown + 100)}>
          and {count(dependsOn.length - shown, 'other')}
        </button>
      )}
      {scope.readOnly ? (
        dependsOn.length === 0 && <span className="px-2 leading-7 text-muted">Nothing</span>
      ) : (
        <TaskPicker trigger={trigger} except={except} onPick={(from) => link(scope, from, key)} />
      )}
    </>
  )
}

function Dependency({ from, to }: { from: string; to: string }): ReactNode {
  const scope = useScope()
  const task = useTask(from)
  if (!task) return null
  return (
    <div className="group flex items-center">
      <button type="button" className={cx(QUIET, 'flex items-center gap-1.5')} onClick={() => selectTask(from)}>
        <StatusIcon state={taskState(task, scope.signals)} />
        <span className="truncate">{task.title}</span>
      </button>
      {!scope.readOnly && (
        <IconButton
          size="sm"
          icon={X}
          label={`Stop waiting for “${task.title}”`}
          className="opacity-0 group-hover:opacity-100 focus-visible:opacity-100"
          onClick={() => unlink(scope, from, to)}
        />
      )}
    </div>
  )
}

/** Saves on Enter or on leaving the field, and shows the stored value again until the change has been accepted. */
function QuietField({
  value,
  save,
  className,
  ...rest
}: { value: string | null; save: (value: string | null) => void } & Pick<
  ComponentProps<'input'>,
  'type' | 'aria-label' | 'placeholder' | 'className' | 'maxLength' | 'max'
>): ReactNode {
  const [typed, setTyped] = useState<string>()
  function commit({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const next = typed?.trim() || null
    if (typed !== undefined && next !== value && currentTarget.validity.valid) save(next)
    setTyped(undefined)
  }
  return (
    <input
      disabled={useScope().readOnly}
      title={value ?? undefined}
      value={typed ?? value ?? ''}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === 'Enter' && commit(event)}
      className={cx(QUIET, 'text-ellipsis', (typed ?? value) === null && 'text-muted', className)}
      {...rest}
    />
  )
}

function GateField({ task: { key, gate } }: { task: TaskSummary }): ReactNode {
  const { projectId } = useScope()
  const undo = { told: 'Removed the gate.', change: { gate } }
  return (
    <QuietField
      aria-label="Gate"
      placeholder="Add a question to stop at"
      className="w-full"
      maxLength={2000}
      value={gate}
      save={(next) => changeTask(projectId, key, { gate: next }, next === null ? undo : undefined)}
    />
  )
}

function DueField({ task: { key, due } }: { task: TaskSummary }): ReactNode {
  const { projectId } = useScope()
  return (
    <QuietField
      type="date"
      aria-label="Due date"
      max="9999-12-31"
      value={due}
      save={(next) => attempt(() => call('tasks.setDue', { projectId, key, due: next }))}
    />
  )
}
