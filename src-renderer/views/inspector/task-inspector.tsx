import { Ban, GitFork, History, ListTree, Plus, Trash2 } from 'lucide-react'
import { memo, type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import type { Task } from '../../../src-main/contract/plans.ts'
import { call } from '../../app/client.ts'
import { useTaskDetail } from '../../app/data.ts'
import { useLiveText } from '../../app/live.ts'
import { openProject, selectTask } from '../../app/navigation.ts'
import { useQuery } from '../../app/query.ts'
import { toast } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { AddTaskDialog } from '../project/add-task-dialog.tsx'
import { changeTask, removeTask } from '../project/edits.ts'
import { InlineTitle } from '../project/inline-title.tsx'
import { useScope, useTask } from '../project/scope.tsx'
import { OutputLinks } from '../signals/material.tsx'
import { SignalCard } from '../signals/signal-card.tsx'
import { TraceLine } from '../trace/trace-line.tsx'
import { useTrace } from '../trace/use-trace.ts'
import { EditableText } from './long-text.tsx'
import { NoteBox } from './note-box.tsx'
import { Pane, Part } from './pane.tsx'
import { Properties } from './properties.tsx'

const LIVE_CHARACTERS = 1200
const ACTIVITY_ROWS = 20

export const TaskInspector = memo(function TaskInspector({ taskKey: key }: { taskKey: string }): ReactNode {
  const scope = useScope()
  const { projectId, readOnly, signals } = scope
  const task = useTask(key)
  const parent = useTask(task?.addedBy)
  const full = useTaskDetail(projectId, key)
  const [adding, setAdding] = useState(false)
  if (!task) return null

  const title = (
    <InlineTitle
      label="Task title"
      value={task.title}
      maxLength={400}
      readOnly={readOnly}
      onChange={(next) => changeTask(projectId, key, { title: next })}
    />
  )
  const menu = !readOnly && (
    <Menu
      label="Task menu"
      items={[
        { label: 'Add a task after this', icon: Plus, run: () => setAdding(true) },
        { label: 'Remove task', icon: Trash2, danger: true, run: () => removeTask(scope, key) },
      ]}
    />
  )
  const waiting = signals.filter((signal) => signal.taskKey === key)
  const atGate = waiting.some(({ kind }) => kind === 'decision')
  return (
    <Pane label="Task" heading={title} actions={menu} onClose={() => selectTask(null)}>
      {waiting.map((signal) => (
        <SignalCard key={signal.id} signal={signal} />
      ))}
      {task.error && task.status === 'failed' && <Notice tone="fail">{task.error}</Notice>}
      {task.status === 'blocked' && <Notice icon={Ban}>A task that this one waits for did not finish.</Notice>}
      {task.stale && !atGate && (
        <Notice tone="need" icon={History}>
          This task, or one that it builds on, has changed since it finished.
        </Notice>
      )}
      {parent && <Notice icon={GitFork}>“{parent.title}” added this task, and gets its result.</Notice>}
      <Properties task={task} />
      {task.agentId !== null && task.status !== 'done' && task.attempts > 0 && <NoteBox key={key} taskKey={key} />}
      {full.error && <ErrorNotice error={full.error} retry={full.reload} />}
      {full.data && <Texts task={full.data} atGate={atGate} />}
      {task.status === 'running' && <LiveText taskKey={key} />}
      <Activity taskKey={key} />
      {adding && <AddTaskDialog after={key} onClose={() => setAdding(false)} />}
    </Pane>
  )
})

/** At a gate, the Signal shows the output. */
function Texts({ task, atGate }: { task: Task; atGate: boolean }): ReactNode {
  const { projectId } = useScope()
  const { key, instructions, file, status } = task
  const fileText = useQuery('files.text', file === null ? null : { projectId, path: file }, ['files']).data
  const output = fileText ?? task.output
  async function saveOutput(next: string): Promise<void> {
    await call('tasks.update', { projectId, key, output: next })
    toast('Changed the output.', { undo: () => changeTask(projectId, key, { output: output ?? undefined }) })
  }
  return (
    <>
      <EditableText
        title="Instructions"
        draftKey={`${key}:instructions`}
        text={instructions}
        limit={600}
        save={(next) => call('tasks.update', { projectId, key, instructions: next })}
      />
      {status === 'done' && !atGate && (
        <EditableText
          title="Output"
          draftKey={`${key}:output`}
          text={output ?? ''}
          limit={3000}
          save={file === null || typeof fileText === 'string' ? saveOutput : undefined}
        >
          <div className="flex flex-wrap gap-1 *:border empty:hidden">
            <OutputLinks projectId={projectId} taskKey={key} />
          </div>
        </EditableText>
      )}
    </>
  )
}

/** Only the end of the reply, so that a frame costs the same however long it grows. */
function LiveText({ taskKey }: { taskKey: string }): ReactNode {
  const text = useDeferredValue(useLiveText({ projectId: useScope().projectId, taskKey }).slice(-LIVE_CHARACTERS))
  return (
    <Part title="Writing now">
      <div className="flex h-44 flex-col justify-end overflow-hidden rounded-lg border bg-sunken px-3 py-2 contain-strict">
        {text ? (
          <Markdown compact text={text} className="grow" />
        ) : (
          <p className="grow text-muted">Waiting for the model…</p>
        )}
      </div>
    </Part>
  )
}

function Activity({ taskKey }: { taskKey: string }): ReactNode {
  const { projectId } = useScope()
  const filter = useMemo(() => ({ taskKey }), [taskKey])
  const rows = useTrace(projectId, filter, 2 * ACTIVITY_ROWS).data?.rows.slice(-ACTIVITY_ROWS) ?? []
  const [opened, setOpened] = useState<Record<number, boolean>>({})
  if (rows.length === 0) return null
  const action = (
    <Button
      size="sm"
      variant="ghost"
      icon={ListTree}
      onClick={() => openProject(projectId, { tab: 'trace', at: taskKey })}
    >
      Show in trace
    </Button>
  )
  return (
    <Part title="Activity" action={action}>
      <div>
        {rows.map((row) => (
          <TraceLine
            key={row.event.seq}
            row={row}
            open={opened[row.event.seq]}
            onToggle={(open) => setOpened({ ...opened, [row.event.seq]: open })}
          />
        ))}
      </div>
    </Part>
  )
}
