import { Pencil, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { useTaskDetail } from '../../app/data.ts'
import { AttachButton, Attachments, withPaths } from '../../ui/attachments.tsx'
import { Button } from '../../ui/button.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Textarea } from '../../ui/field.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Note } from './answers.tsx'
import { Material, OutputFile, TaskOutput } from './material.tsx'
import { Actions, useAnswer } from './use-answer.tsx'

export function Decision({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const { draft, edit } = answering
  const { data: task } = useTaskDetail(signal.projectId, signal.taskKey)
  const { files = [] } = signal.detail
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
      <Material of={files}>{(path) => <OutputFile key={path} projectId={signal.projectId} path={path} />}</Material>
      <TaskOutput projectId={signal.projectId} taskKey={signal.taskKey} asNote={files.length > 0} action={toggle}>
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
  const { data: task } = useTaskDetail(signal.projectId, signal.taskKey)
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
      <Material of={task?.dependsOn ?? []}>
        {(key) => <TaskOutput key={key} projectId={signal.projectId} taskKey={key} />}
      </Material>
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
