import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { clip } from '../../../src-main/contract/format.ts'
import { PRESET_LIMITS } from '../../../src-main/contract/presets.ts'
import { call } from '../../app/client.ts'
import { navigate } from '../../app/navigation.ts'
import { toast } from '../../app/toast.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { closeDialog, type PlanToSave } from './dialogs.ts'

const BLANK = { text: '', label: '' }

export function SaveGenerator({ projectId, name: title, plan }: PlanToSave): ReactNode {
  const [name, setName] = useState(clip(title, PRESET_LIMITS.name))
  const [description, setDescription] = useState('')
  const [fields, setFields] = useState([BLANK])

  async function save(): Promise<void> {
    const saved = await call('generators.save', {
      name,
      description,
      plan,
      projectId,
      fields: fields.filter(({ text }) => text.trim()),
    })
    toast(`Saved “${saved.name}” as a generator`, { action: { label: 'Show', run: () => navigate({ view: 'new' }) } })
  }

  return (
    <FormDialog
      title="Save as a generator"
      description="The plan becomes a card on New project, with a form for whatever changes each time."
      onClose={closeDialog}
      action="Save"
      save={save}
    >
      <Field label="Name">
        <Input required maxLength={PRESET_LIMITS.name} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="Description">
        <Input
          maxLength={PRESET_LIMITS.description}
          value={description}
          onChange={(event) => setDescription(event.target.value)}
        />
      </Field>
      <fieldset className="flex min-w-0 flex-col items-start gap-2">
        <legend className="mb-1.5 text-sm font-medium">What changes each time?</legend>
        <blockquote className="border-l-2 pl-3 wrap-break-word text-muted">
          {clip(plan.brief ?? plan.tasks[0]?.instructions ?? '', 400)}
        </blockquote>
        {fields.map((field, index) => (
          <div key={index} className="flex w-full items-center gap-2">
            <Input
              aria-label="Words in the plan"
              placeholder="Words in the plan, such as Lisbon"
              className="grow"
              value={field.text}
              onChange={(event) => setFields(fields.with(index, { ...field, text: event.target.value }))}
            />
            <Input
              aria-label="Ask for them as"
              placeholder="Ask for them as, such as City"
              className="grow"
              required={field.text.trim() !== ''}
              maxLength={PRESET_LIMITS.name}
              value={field.label}
              onChange={(event) => setFields(fields.with(index, { ...field, label: event.target.value }))}
            />
            <IconButton icon={X} label="Remove the field" onClick={() => setFields(fields.toSpliced(index, 1))} />
          </div>
        ))}
        <Button variant="ghost" icon={Plus} onClick={() => setFields([...fields, BLANK])}>
          Add a field
        </Button>
      </fieldset>
    </FormDialog>
  )
}
