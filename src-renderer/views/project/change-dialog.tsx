import type { ReactNode } from 'react'
import { call } from '../../app/client.ts'
import { useDraft } from '../../app/stored.ts'
import { Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { useScope } from './scope.tsx'

export const WHOLE_PROJECT = 'Muster redoes the task concerned, and all the work that builds on it.'

/** Ask for changes on the whole project. */
export function ChangeDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { projectId } = useScope()
  const [request, setRequest] = useDraft(`changes:${projectId}`)
  return (
    <FormDialog
      title="Ask for changes"
      description={`${WHOLE_PROJECT} Earlier versions are kept.`}
      action="Make changes"
      save={() => call('projects.revise', { projectId, request }).then(() => setRequest(''))}
      onClose={onClose}
    >
      <Textarea
        required
        aria-label="What should change?"
        placeholder="What should change? For example: the second offer was withdrawn, so leave it out."
        maxLength={20_000}
        rows={4}
        className="max-h-72"
        value={request}
        onChange={(event) => setRequest(event.target.value)}
      />
    </FormDialog>
  )
}
