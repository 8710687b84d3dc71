import { FileText, Pencil, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Task } from '../../../src-main/contract/plans.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { openProject } from '../../app/navigation.ts'
import { type Query, useQuery } from '../../app/query.ts'
import { AttachButton, Attachments, withPaths } from '../../ui/attachments.tsx'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Textarea } from '../../ui/field.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Note } from './answers.tsx'
import { Actions, useAnswer } from './use-answer.tsx'

const EXCERPT = { characters: 600, lines: 10 }
const MATERIAL_SHOWN = 3

function useTask(projectId: string, key: string | null): Query<Task> {
  return useQuery('tasks.get', key === null ? null : { projectId, key }, [
    (event) => event.type === 'task.updated' && event.projectId === projectId && event.task.key === key,
  ])
}

export function Decision({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const { draft, edit } = answering
  const { data: task } = useTask(signal.projectId, signal.taskKey)
  const editing = draft.output !== undefined
  const toggle = (
    <Button
      variant="ghost"
      size="sm"
      icon={editing ? Undo2 : Pencil}
      onClick={() => edit({ output: editing ? undefined : (task?.output ?? '') })}
    >
      {editing ? 'Discard edits' : 'Edit'}
    </Button>
  )
  return (
    <>
      <TaskOutput projectId={signal.projectId} taskKey={signal.taskKey} action={toggle}>
        {editing && (
          <Textarea
            bare
            aria-label="Edited output"
            rows={6}
            className="max-h-96"
            value={draft.output}
            onChange={(event) => edit({ output: event.target.value })}
          />
        )}
      </TaskOutput>
      <Note answering={answering} label="Add a note, or say what should change" rows={1} />
      <Actions
        answering={answering}
        lacking={{
          approve: draft.output?.trim() === '' && 'The edited output is empty.',
          changes: !draft.note?.trim() && 'Say what should change first.',
        }}
      />
    </>
  )
}

export function PersonStep({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const { note, files = [] } = answering.draft
  const setFiles = (paths: string[]): void => answering.edit({ files: paths })
  const { data: task } = useTask(signal.projectId, signal.taskKey)
  const [shown, setShown] = useState(MATERIAL_SHOWN)
  const material = task?.dependsOn ?? []
  const empty = !note?.trim() && files.length === 0
  return (
    <DropZone
      label="Hand in these files"
      className="flex flex-col gap-3 rounded-md"
      onPaths={(paths) => setFiles(withPaths(files, paths))}
    >
      {task && !signal.question.includes(task.instructions) && (
        <Markdown compact text={task.instructions} className="-mt-2" />
      )}
      {material.slice(0, shown).map((key) => (
        <TaskOutput key={key} projectId={signal.projectId} taskKey={key} />
      ))}
      {material.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + 10)}>
          Show more of the material
        </Button>
      )}
      <div className="flex items-start gap-1">
        <Note
          answering={answering}
          label="Write the result, or attach files"
          rows={2}
          onSubmit={() => empty || answering.send('done')}
        />
        <AttachButton paths={files} onChange={setFiles} />
      </div>
      <Attachments paths={files} onChange={setFiles} />
      <Actions answering={answering} lacking={{ done: empty && 'Write or attach something first.' }} />
    </DropZone>
  )
}

interface TaskOutputProps {
  projectId: string
  taskKey: string | null
  action?: ReactNode
  /** Shown instead of the text. */
  children?: ReactNode
}

function TaskOutput({ projectId, taskKey, action, children }: TaskOutputProps): ReactNode {
  const { data: task, error, reload } = useTask(projectId, taskKey)
  const outputs = useQuery('outputs.list', { projectId }, ['outputs']).data ?? []
  const [whole, setWhole] = useState(false)
  if (error) return <ErrorNotice error={error} retry={reload} />
  const text = task?.output ?? ''
  const excerpt = text.slice(0, EXCERPT.characters).split('\n', EXCERPT.lines).join('\n')
  const cut = !children && excerpt.length < text.trimEnd().length

  return (
    <div className="rounded-md border bg-sunken focus-within:border-line-strong">
      <div className="flex min-h-8 flex-wrap items-center gap-x-1 border-b pr-1 pl-3">
        <span className="min-w-0 flex-1 truncate text-sm font-medium text-muted">{task?.title}</span>
        {outputs.map(
          ({ path, taskKey: by }) =>
            by === taskKey && (
              <Button
                key={path}
                variant="ghost"
                size="sm"
                icon={FileText}
                onClick={() => openProject(projectId, { tab: 'outputs', at: path })}
              >
                <span className="max-w-40 truncate">{path}</span>
              </Button>
            ),
        )}
        {task && action}
      </div>
      <div className={cx('min-h-10 px-3 py-2.5', cut && 'pb-1')}>
        {children || <Markdown compact text={cut && !whole ? `${excerpt.trimEnd()}…` : text} />}
        {cut && (
          <Button
            variant="ghost"
            size="sm"
            className="mt-1 -ml-2"
            aria-expanded={whole}
            onClick={() => setWhole(!whole)}
          >
            {whole ? 'Show less' : 'Show all'}
          </Button>
        )}
      </div>
    </div>
  )
}
