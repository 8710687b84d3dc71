import { Send } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../../app/client.ts'
import { onSubmitKey } from '../../app/commands.ts'
import { useDraft } from '../../app/stored.ts'
import { toast, toastError } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { useScope } from '../project/scope.tsx'

/** Sends a note to a task, or without `taskKey` to the whole run. */
export function NoteBox({ taskKey }: { taskKey?: string }): ReactNode {
  const { projectId, readOnly } = useScope()
  const [text, setText] = useDraft(`note:${projectId}:${taskKey ?? ''}`)
  const label = taskKey === undefined ? 'Send a note to the whole run' : 'Send a note to this task'
  function send(): void {
    if (!text.trim()) return
    setText('')
    call('projects.steer', { projectId, key: taskKey, text }).then(
      () => toast('Your note arrives at the next turn, and stays among your directions.'),
      (error: unknown) => {
        setText(text)
        toastError(error)
      },
    )
  }
  if (readOnly) return null
  return (
    <div className="flex flex-col items-end gap-1.5">
      <Textarea
        aria-label={label}
        placeholder={`${label}…`}
        maxLength={20_000}
        rows={2}
        className="max-h-48"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onSubmitKey(send)}
      />
      {text.trim() && (
        <Button size="sm" variant="primary" icon={Send} onClick={send}>
          Send note
        </Button>
      )}
    </div>
  )
}
