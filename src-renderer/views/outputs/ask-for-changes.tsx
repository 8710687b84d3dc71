import { type ReactNode, useState } from 'react'
import { type ErrorShape, toErrorShape } from '../../../src-main/contract/errors.ts'
import { call } from '../../app/client.ts'
import { onSubmitKey, useEscape } from '../../app/commands.ts'
import { useDraft } from '../../app/stored.ts'
import { useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Textarea } from '../../ui/field.tsx'
import { ErrorNotice } from '../../ui/states.tsx'
import { Notice } from '../../ui/status.tsx'
import type { ProjectFile } from './file-actions.ts'

interface AskProps {
  file: ProjectFile
  onAsked: () => void
  onClose: () => void
}

/** Sits below the file rather than over it, so that the user can read on while they write. */
export function AskForChanges({ file, onAsked, onClose }: AskProps): ReactNode {
  const [request, setRequest] = useDraft(`changes:${file.projectId}:${file.path}`)
  const [refusal, setRefusal] = useState<ErrorShape>()
  const confirmed = refusal?.code === 'conflict'
  useEscape(onClose, true)
  const [send, sending] = useAction(async () => {
    if (!request.trim()) return
    try {
      await call('outputs.revise', { ...file, request, confirmed })
      setRequest('')
      onAsked()
    } catch (error) {
      setRefusal(toErrorShape(error))
    }
  })
  return (
    <div className="border-t p-3">
      <div className="mx-auto flex max-w-190 flex-col gap-2">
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
        {refusal &&
          (confirmed ? (
            <Notice tone="need">
              {refusal.message} {refusal.next}
            </Notice>
          ) : (
            <ErrorNotice error={refusal} />
          ))}
        <div className="flex items-center gap-2">
          <p className="grow text-sm text-muted">Only the parts concerned change. This version is kept.</p>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button variant="primary" busy={sending} disabled={!request.trim()} onClick={() => send()}>
            {confirmed ? 'Change it anyway' : 'Make changes'}
          </Button>
        </div>
      </div>
    </div>
  )
}
