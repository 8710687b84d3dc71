import { Handle, type NodeProps, Position } from '@xyflow/react'
import { Stamp } from 'lucide-react'
import { createContext, memo, type ReactNode, use } from 'react'
import { cx } from '../../ui/cx.ts'
import { Status } from '../../ui/status.tsx'
import { useScope, useTask } from '../project/scope.tsx'
import { Assignee, Due, taskCost, taskState } from '../project/task-parts.tsx'

export interface Lineage {
  selected: string
  /** The selected task with all that it builds on. */
  before: ReadonlySet<string>
  /** The selected task with all that follows it. */
  after: ReadonlySet<string>
}

export const LineageContext = createContext<Lineage | null>(null)

const BORDERS = {
  idle: 'border-line-strong',
  run: 'border-run/40',
  need: 'border-need-mark',
  fail: 'border-fail',
  done: 'border-line-strong',
}

export const nodeId = (key: string): string => `task-${encodeURIComponent(key)}`

export const TaskNode = memo(function TaskNode({ id: key }: NodeProps): ReactNode {
  const { signals, readOnly } = useScope()
  const task = useTask(key)
  const lineage = use(LineageContext)
  if (!task) return null

  const state = taskState(task, signals)
  const selected = lineage?.selected === key
  const related = lineage !== null && (lineage.before.has(key) || lineage.after.has(key))
  const grey = task.status === 'blocked' || task.status === 'cancelled'
  const gate = `${task.approved ? 'Gate, approved' : 'Gate'}: ${task.gate}`
  return (
    <div className="group size-full">
      <button
        type="button"
        id={nodeId(key)}
        tabIndex={-1}
        aria-pressed={selected}
        className={cx(
          'flex size-full flex-col justify-center gap-1 rounded-lg border px-3 text-left',
          grey ? 'border-dashed bg-sunken text-muted' : selected ? 'bg-accent-soft' : 'bg-raised',
          related && (state.tone === 'idle' || state.tone === 'done') ? 'border-accent' : BORDERS[state.tone],
          selected ? 'outline-2 -outline-offset-1 outline-accent' : 'outline-none hover:border-faint',
        )}
      >
        <span className="flex w-full items-center justify-between gap-2 text-sm">
          <Status state={state} />
          {task.gate && (
            <span title={gate} className="flex items-center gap-1 text-muted">
              <Stamp className={cx('size-3', task.approved && 'text-done')} />
              {task.approved ? 'Approved' : 'Gate'}
            </span>
          )}
        </span>
        <span title={task.title} className="w-full truncate font-medium">
          {task.title}
        </span>
        <span className="flex h-5 w-full items-center gap-2 text-sm text-muted">
          <Assignee task={task} className="grow" />
          {task.due && <Due day={task.due} met={task.status === 'done'} />}
          <span className="shrink-0 tabular-nums empty:hidden">{taskCost(task)}</span>
        </span>
      </button>
      {state.tone === 'run' && (
        <span className="pointer-events-none absolute inset-0 animate-pulse rounded-lg border-[1.5px] border-run" />
      )}
      {!readOnly && (
        <>
          {/* The whole task is the target of a drag. */}
          <Handle
            type="target"
            position={Position.Left}
            isConnectableStart={false}
            className="inset-0 transform-none bg-transparent"
          />
          <Handle
            type="source"
            position={Position.Right}
            isConnectableEnd={false}
            title="Drag to the task that should wait for this one"
            className={cx(
              'size-3 rounded-full border-2 border-accent bg-raised group-hover:visible before:absolute before:-inset-2',
              !selected && 'invisible',
            )}
          />
        </>
      )}
    </div>
  )
})
