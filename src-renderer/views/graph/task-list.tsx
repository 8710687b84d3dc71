/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- A virtual list keeps the focus and the keys to itself, because its rows come and go. */
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { useShallow } from 'zustand/react/shallow'
import type { TaskSummary } from '../../../src-main/contract/plans.ts'
import { selectTask } from '../../app/navigation.ts'
import { cx } from '../../ui/cx.ts'
import { asCentre } from '../../ui/focus.ts'
import { formatDuration } from '../../ui/format.ts'
import { Status } from '../../ui/status.tsx'
import { useNow } from '../../ui/time.tsx'
import type { Tone } from '../../ui/tone.ts'
import { enterPane } from '../inspector/pane.tsx'
import { removeTask } from '../project/edits.ts'
import { useScope, useSelection, useTask, useTasks } from '../project/scope.tsx'
import { Assignee, Due, taskCost, taskState } from '../project/task-parts.tsx'
import { depths } from './structure.ts'
import { nodeId } from './task-node.tsx'

const ROW = 32
const BARS: Record<Tone, string> = {
  idle: 'bg-line-strong',
  run: 'bg-run',
  need: 'bg-need-mark',
  fail: 'bg-fail',
  done: 'bg-faint',
}

interface Span {
  from: number
  to: number
}

function spanOf(tasks: Iterable<TaskSummary>): Span & { running: boolean } {
  const span = { from: Infinity, to: 0, running: false }
  for (const { startedAt, finishedAt, status } of tasks) {
    span.from = Math.min(span.from, startedAt ?? Infinity)
    span.to = Math.max(span.to, finishedAt ?? startedAt ?? 0)
    span.running ||= status === 'running'
  }
  return span
}

/** The graph as rows with time bars, each task below those that it waits for. */
export function TaskList(): ReactNode {
  const scope = useScope()
  const structure = useTasks((tasks) => tasks.structure)
  const keys = useMemo(() => {
    const depth = depths(structure)
    return structure.keys.toSorted((a, b) => (depth.get(a) ?? 0) - (depth.get(b) ?? 0))
  }, [structure])
  const { from, to, running } = useTasks(useShallow(({ byKey }) => spanOf(byKey.values())))
  const now = useNow(running ? 1000 : null)
  const span = { from, to: running ? Math.max(now, to) : to }
  const selected = useSelection()
  const index = selected === null ? -1 : keys.indexOf(selected)
  const list = useRef<VirtuosoHandle>(null)
  useEffect(() => {
    if (index >= 0) list.current?.scrollIntoView({ index })
  }, [index])

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 15,
      PageUp: -15,
      End: Infinity,
      Home: -Infinity,
    }
    const move = moves[event.key]
    if (move !== undefined) {
      event.preventDefault()
      selectTask(keys[Math.max(0, Math.min(keys.length - 1, index + move))] ?? null)
    } else if (event.key === 'Enter') enterPane()
    else if ((event.key === 'Delete' || event.key === 'Backspace') && selected !== null && !scope.readOnly) {
      removeTask(scope, selected)
    }
  }

  return (
    <Virtuoso
      ref={list}
      scrollerRef={asCentre}
      role="listbox"
      aria-label="Tasks"
      aria-activedescendant={selected === null ? undefined : nodeId(selected)}
      className="@container -outline-offset-1 focus-visible:outline-1"
      data={keys}
      fixedItemHeight={ROW}
      initialTopMostItemIndex={{ index: Math.max(index, 0), align: 'center' }}
      computeItemKey={(_, key) => key}
      itemContent={(_, key) => <TaskRow taskKey={key} selected={key === selected} span={span} />}
      onKeyDown={onKeyDown}
    />
  )
}

function TaskRow({ taskKey, selected, span }: { taskKey: string; selected: boolean; span: Span }): ReactNode {
  const { signals } = useScope()
  const task = useTask(taskKey)
  if (!task) return <div className="h-8" />
  const state = taskState(task, signals)
  const { startedAt } = task
  const end = task.status === 'running' ? span.to : task.finishedAt
  const took = startedAt === null || end === null ? undefined : { from: startedAt, ms: Math.max(end - startedAt, 0) }
  const share = (ms: number): string => `${(100 * ms) / Math.max(span.to - span.from, 1)}%`
  return (
    <div
      role="option"
      id={nodeId(taskKey)}
      aria-selected={selected}
      onClick={() => selectTask(taskKey)}
      className={cx('flex h-8 cursor-default items-center gap-3 px-5', selected ? 'bg-accent-soft' : 'hover:bg-hover')}
    >
      <span className="flex min-w-0 flex-4 items-center gap-2">
        <span className="truncate">{task.title}</span>
        {task.gate && <span className="text-sm text-muted">Gate</span>}
        {task.due && <Due day={task.due} met={task.status === 'done'} />}
      </span>
      <Status state={state} className="w-22 shrink-0 text-sm" />
      <Assignee task={task} className="w-32 shrink-0 text-sm text-muted @max-3xl:hidden" />
      <span className="relative h-1.5 flex-3 rounded-full bg-hover @max-md:hidden">
        {took && (
          <span
            className={cx('absolute h-full min-w-1 rounded-full', BARS[state.tone])}
            style={{ left: `min(${share(took.from - span.from)}, 100% - 4px)`, width: share(took.ms) }}
          />
        )}
      </span>
      <span className="w-13 shrink-0 text-right text-sm text-muted tabular-nums @max-md:hidden">
        {took && formatDuration(took.ms)}
      </span>
      <span className="w-20 shrink-0 text-right text-sm whitespace-nowrap text-muted tabular-nums @max-xl:hidden">
        {taskCost(task)}
      </span>
    </div>
  )
}
