import { type ReactNode, useState } from 'react'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import { DRAFT_LIMITS } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { useDraft } from '../../app/stored.ts'
import { useSubmit } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, Textarea } from '../../ui/field.tsx'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { ErrorNotice } from '../../ui/states.tsx'

export function DraftDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [request, setRequest] = useDraft('preset-request')
  const [model, setModel] = useState<ModelChoice>()
  const usual = useSettings().data?.model ?? null
  const { submit, busy, error } = useSubmit()

  async function start(): Promise<void> {
    await call('drafts.start', { request, model })
    setRequest('')
    onClose()
  }

  return (
    <Dialog
      title="Make a preset with AI"
      description="You get a draft to edit. Nothing is saved until you say so."
      onClose={onClose}
      onSubmit={() => submit(start)}
      footer={
        <>
          <ModelPicker quiet className="mr-auto -ml-2" value={model ?? usual} onChange={setModel} />
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!request.trim()}>
            Draft the team
          </Button>
        </>
      }
    >
      <Field label="What should the team do?">
        <Textarea
          required
          rows={6}
          maxLength={DRAFT_LIMITS.request}
          className="max-h-80"
          placeholder="Answer public tenders for a small engineering firm: find the requirements, write the bid, price it, and check it against the rules."
          value={request}
          onChange={(event) => setRequest(event.target.value)}
        />
      </Field>
      {error && <ErrorNotice error={error} />}
    </Dialog>
  )
}
