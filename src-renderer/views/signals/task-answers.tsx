import { History, Pencil, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Signal, STALE_AT_GATE } from '../../../src-main/contract/signals.ts'
import { useTaskDetail } from '../../app/data.ts'
import { useQuery } from '../../app/query.ts'
import { AttachButton, Attachments, withPaths } from '../../ui/attachments.tsx'
import { Button } from '../../ui/button.tsx'
import { DropZone } from '../../ui/drop-zone.tsx'
import { Textarea } from '../../ui/field.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Note } from './answers.tsx'
import { Material, OutputFile, TaskOutput } from './material.tsx'
import { Actions, type Answering, useAnswer } from './use-answer.tsx'

export function Decision({ signal }: { signal: Signal }): ReactNode {
  const { projectId, taskKey } = signal
  const answering = useAnswer(signal)
  const { draft, edit } = answering
  const { data: task } = useTaskDetail(projectId, taskKey)
  const { files = [] } = signal.detail
  const asNote = Boolean(task?.file && files.includes(task.file))
  const setOutput = (output: string | undefined): void => edit({ output })
  const isEmptied = [draft.output, ...Object.values(draft.edits ?? {})].some((text) => text?.trim() === '')
  const emptied = isEmptied && 'The edited output is empty.'
  return (
    <>
      {task?.stale && (
        <Notice tone="need" icon={History}>
          {STALE_AT_GATE}
        </Notice>
      )}
      <Material of={files}>{(path) => <GateFile key={path} answering={answering} path={path} />}</Material>
      <TaskOutput
        projectId={projectId}
        taskKey={taskKey}
        asNote={asNote}
        action={!asNote && <EditToggle original={task?.output ?? ''} edited={draft.output} onChange={setOutput} />}
      >
        {draft.output !== undefined && <Editor label="Edited output" text={draft.output} onChange={setOutput} />}
      </TaskOutput>
      <Note answering={answering} label="Add a note, or say what should change" rows={1} />
      <Actions
        answering={answering}
        lacking={{ approve: emptied, changes: emptied || (!draft.note?.trim() && 'Say what should change first.') }}
      />
    </>
  )
}

/** A file that the task wrote. It can be edited if Muster has text to make it from. */
function GateFile({ answering: { signal, draft, edit }, path }: { answering: Answering; path: string }): ReactNode {
  const { projectId } = signal
  const original = useQuery('files.text', { projectId, path }, ['files']).data
  const { [path]: edited, ...others } = draft.edits ?? {}
  const setText = (text: string | undefined): void =>
    edit({ edits: text === undefined ? others : { ...others, [path]: text } })
  const toggle = typeof original === 'string' && <EditToggle original={original} edited={edited} onChange={setText} />
  return (
    <OutputFile projectId={projectId} path={path} action={toggle}>
      {edited !== undefined && <Editor label={`Edited ${path}`} text={edited} onChange={setText} />}
    </OutputFile>
  )
}

interface EditToggleProps {
  original: string
  edited: string | undefined
  onChange: (text: string | undefined) => void
}

function EditToggle({ original, edited, onChange }: EditToggleProps): ReactNode {
  const editing = edited !== undefined
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={editing ? Undo2 : Pencil}
      onClick={() => onChange(editing ? undefined : original)}
    >
      {editing ? 'Discard edits' : 'Edit'}
    </Button>
  )
}

function Editor({
  label,
  text,
  onChange,
}: {
  label: string
  text: string
  onChange: (text: string) => void
}): ReactNode {
  return (
    <Textarea
      bare
      aria-label={label}
      rows={6}
      className="max-h-96"
      value={text}
      onChange={(event) => onChange(event.target.value)}
    />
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
