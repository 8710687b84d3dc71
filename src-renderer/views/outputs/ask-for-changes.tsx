import { type ReactNode, useState } from 'react'
import { call } from '../../app/client.ts'
import { onSubmitKey, useEscape } from '../../app/commands.ts'
import { useProjectSummary } from '../../app/projects.ts'
import { useDraft } from '../../app/stored.ts'
import { useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Checkbox } from '../../ui/switch.tsx'
import { WHOLE_PROJECT } from '../project/change-dialog.tsx'
import type { ProjectFile } from './file-actions.ts'

interface AskProps {
  file: ProjectFile
  onAsked: () => void
  onClose: () => void
}

/** Sits below the file rather than over it, so that the user can read on while they write. */
export function AskForChanges({ file, onAsked, onClose }: AskProps): ReactNode {
  const [request, setRequest] = useDraft(`changes:${file.projectId}:${file.path}`)
  const { submit, busy, error: refusal } = useSubmit()
  const [everywhere, setEverywhere] = useState(false)
  const hasOtherTasks = (useProjectSummary(file.projectId)?.tasksTotal ?? 0) > 1
  // The first refusal asks whether the user's own edits may be changed.
  const confirmed = !everywhere && refusal?.code === 'conflict'
  useEscape(onClose, true)
  function send(): void {
    if (!request.trim()) return
    submit(async () => {
      if (everywhere) await call('projects.revise', { projectId: file.projectId, request })
      else await call('outputs.revise', { ...file, request, confirmed })
      setRequest('')
      onAsked()
    })
  }
  return (
    <div className="border-t p-3">
      <div className="mx-auto flex max-w-158 flex-col gap-2">
        <Textarea
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- The user has just asked for this box.
          autoFocus
          aria-label="What should change?"
          placeholder="What should change? For example: shorten the summary, and add last year to the table."
          maxLength={20_000}
          rows={2}
          className="max-h-48"
          value={request}
          onChange={(event) => setRequest(event.target.value)}
          onKeyDown={onSubmitKey(send)}
        />
        {hasOtherTasks && (
          <Checkbox checked={everywhere} onChange={setEverywhere}>
            Change it in the whole project
          </Checkbox>
        )}
        {refusal &&
          (confirmed ? (
            <Notice tone="need">
              {refusal.message} {refusal.next}
            </Notice>
          ) : (
            <ErrorNotice error={refusal} />
          ))}
        <div className="flex items-center gap-2">
          <p className="grow text-sm text-muted">
            {everywhere ? WHOLE_PROJECT : 'Only the parts concerned change. This version is kept.'}
          </p>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button variant="primary" busy={busy} disabled={!request.trim()} onClick={send}>
            {confirmed ? 'Change it anyway' : 'Make changes'}
          </Button>
        </div>
      </div>
    </div>
  )
}
