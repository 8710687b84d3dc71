import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../src-main/contract/format.ts'
import { modelName } from '../../../src-main/contract/models.ts'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { useProject } from '../../app/data.ts'
import { selectTask } from '../../app/navigation.ts'
import { IconButton } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { formatCost } from '../../ui/format.ts'
import { Menu } from '../../ui/menu.tsx'
import { Select } from '../../ui/select.tsx'
import { Status, STATES, WithStatus } from '../../ui/status.tsx'
import { Elapsed } from '../../ui/time.tsx'
import { reach } from '../graph/structure.ts'
import { changeTask, link, unlink } from '../project/edits.ts'
import { useScope, useTask } from '../project/scope.tsx'
import { taskState } from '../project/task-parts.tsx'
import { TaskPicker } from '../project/task-picker.tsx'
import { AssigneeSelect } from './assignee-select.tsx'
import { AddButton, DueField, GateField, None, QUIET } from './quiet-fields.tsx'

const LISTED_DEPENDENCIES = 6
const SETTABLE = {
  pending: 'Do it again',
  done: 'Mark as done',
  failed: 'Mark as failed',
  cancelled: 'Cancel this task',
} as const

export function Properties({ task }: { task: TaskSummary }): ReactNode {
  const { startedAt, finishedAt, attempts, status } = task
  const timed = startedAt !== null && (status === 'running' || (finishedAt ?? 0) - startedAt >= 1000)
  return (
    <dl className="grid max-w-md grid-cols-[4rem_minmax(0,1fr)] gap-y-0.5">
      <Property name="Status">
        <StatusMenu task={task} />
      </Property>
      <Property name="Assignee">
        <AssigneeSelect task={task} />
      </Property>
      {task.person === null && <ModelProperty task={task} />}
      {task.person === null && <ReuseProperty task={task} />}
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
            {formatCost(task.costUsd, task.costEstimated)}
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

/** There is a choice only in a project that has a fast model. */
function ModelProperty({ task }: { task: TaskSummary }): ReactNode {
  const { projectId, readOnly } = useScope()
  const { model, fastModel } = useProject(projectId).data ?? {}
  if (!model || !fastModel) return null
  return (
    <Property name="Model">
      <Select
        quiet
        label="Model"
        className="text-ink!"
        disabled={readOnly}
        options={[
          { value: 'main', label: 'Main', hint: modelName(model.model) },
          { value: 'fast', label: 'Fast', hint: modelName(fastModel.model) },
        ]}
        value={task.model}
        onChange={(next) => changeTask(projectId, task.key, { model: next })}
      />
    </Property>
  )
}

function ReuseProperty({ task }: { task: TaskSummary }): ReactNode {
  const { projectId, readOnly } = useScope()
  return (
    <Property name="Next run">
      <Select
        quiet
        label="Next run"
        className="text-ink!"
        disabled={readOnly}
        options={[
          { value: 'run', label: 'Do it again' },
          {
            value: 'reuse',
            label: 'Reuse if unchanged',
            hint: 'It works from files alone, without the date or the web',
          },
        ]}
        value={task.reuse ? 'reuse' : 'run'}
        onChange={(next) => changeTask(projectId, task.key, { reuse: next === 'reuse' })}
      />
    </Property>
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

function Dependencies({ task: { key, dependsOn } }: { task: TaskSummary }): ReactNode {
  const scope = useScope()
  const [shown, setShown] = useState(LISTED_DEPENDENCIES)
  // What follows this task would close a cycle.
  const except = (): Set<string> => new Set([...reach(scope.tasks.getState().structure.children, key), ...dependsOn])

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
        dependsOn.length === 0 && <None />
      ) : (
        <TaskPicker
          trigger={<AddButton aria-label="Add a task to wait for" />}
          except={except}
          onPick={(from) => link(scope, from, key)}
        />
      )}
    </>
  )
}

function Dependency({ from, to }: { from: string; to: string }): ReactNode {
  const scope = useScope()
  const task = useTask(from)
  if (!task) return null
  return (
    <div className="group flex w-full items-center">
      <button
        type="button"
        title={task.title}
        className={cx(QUIET, 'flex grow items-center gap-1.5')}
        onClick={() => selectTask(from)}
      >
        <WithStatus state={taskState(task, scope.signals)}>{task.title}</WithStatus>
      </button>
      {!scope.readOnly && (
        <IconButton
          size="sm"
          icon={X}
          label={`Stop waiting for “${task.title}”`}
          className="not-group-focus-within:not-group-hover:w-0 overflow-hidden"
          onClick={() => unlink(scope, from, to)}
        />
      )}
    </div>
  )
}
