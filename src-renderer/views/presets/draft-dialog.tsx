import { type ReactNode, useState } from 'react'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import { DRAFT_LIMITS } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { useSettings } from '../../app/data.ts'
import { useDraft } from '../../app/stored.ts'
import { Field, Textarea } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { overlength } from '../../ui/format.ts'
import { ModelPicker } from '../../ui/model-picker.tsx'

export function DraftDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [request, setRequest] = useDraft('preset-request')
  const [model, setModel] = useState<ModelChoice>()
  const usual = useSettings().data?.model ?? null

  async function start(): Promise<void> {
    await call('drafts.start', { request, model })
    setRequest('')
  }

  return (
    <FormDialog
      title="Make a preset with AI"
      description="You get a draft to edit. Nothing is saved until you say so."
      onClose={onClose}
      action="Draft the team"
      save={start}
      aside={<ModelPicker quiet className="-ml-2" value={model ?? usual} onChange={setModel} />}
    >
      <Field label="What should the team do?" error={overlength(request, DRAFT_LIMITS.request)}>
        <Textarea
          required
          rows={6}
          className="max-h-80"
          placeholder="Answer public tenders for a small engineering firm: find the requirements, write the bid, price it, and check it against the rules."
          value={request}
          onChange={(event) => setRequest(event.target.value)}
        />
      </Field>
    </FormDialog>
  )
}
