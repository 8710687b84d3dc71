import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MusterError } from '../../../src-main/contract/errors.ts'
import type { ModelChoice } from '../../../src-main/contract/models.ts'
import { matchKey } from '../../../src-main/contract/names.ts'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Input } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form-dialog.tsx'
import { ModelPicker, OptionalModelPicker } from '../../ui/model-picker.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { PriceRow } from './default-model.tsx'
import { updateSettings } from './update.ts'

const ROW = 'flex items-center justify-between gap-6'

/** The models that take over parts of the main model's work in new projects. */
export function OtherModels({ settings: { fastModel, reviewModel, roleModels } }: { settings: Settings }): ReactNode {
  const [isAdding, setAdding] = useState(false)
  function setRoleModel(role: string, model: ModelChoice | null): void {
    const others = roleModels.filter((entry) => matchKey(entry.role) !== matchKey(role))
    const all = model ? [...others, { role, model }] : others
    updateSettings({ roleModels: all.toSorted((a, b) => a.role.localeCompare(b.role)) })
  }
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a role
    </Button>
  )
  return (
    <Section title="A model per job" actions={add}>
      <Rows>
        <div className={ROW}>
          <Labelled label="Fast model" hint="Reads and extracts for less. If it fails, the main model takes over." />
          <OptionalModelPicker
            label="Fast model"
            value={fastModel}
            onChange={(next) => updateSettings({ fastModel: next })}
          />
        </div>
        {fastModel && <PriceRow model={fastModel} />}
        <div className={ROW}>
          <Labelled label="Reviewer" hint="Reads the outputs against the brief." />
          <OptionalModelPicker
            label="Review model"
            value={reviewModel}
            onChange={(next) => updateSettings({ reviewModel: next })}
          />
        </div>
        {roleModels.map(({ role, model }) => (
          <div key={role} className={ROW}>
            <Labelled label={role} hint="New agents with this role." />
            <OptionalModelPicker
              label={`Model for ${role}`}
              clearLabel={`Remove the model for ${role}`}
              value={model}
              onChange={(next) => setRoleModel(role, next)}
            />
          </div>
        ))}
      </Rows>
      {isAdding && <RoleDialog onAdd={setRoleModel} onClose={() => setAdding(false)} />}
    </Section>
  )
}

interface RoleDialogProps {
  onAdd: (role: string, model: ModelChoice) => void
  onClose: () => void
}

function RoleDialog({ onAdd, onClose }: RoleDialogProps): ReactNode {
  const [role, setRole] = useState('')
  const [model, setModel] = useState<ModelChoice | null>(null)
  async function save(): Promise<void> {
    if (!model) throw new MusterError('invalid', 'The role has no model yet.', 'Choose one.')
    onAdd(role.trim(), model)
  }
  return (
    <FormDialog size="sm" title="A model for a role" action="Add" save={save} onClose={onClose}>
      <Field label="Role">
        <Input
          required
          pattern=".*\S.*"
          maxLength={120}
          placeholder="Such as writer or engineer"
          value={role}
          onChange={(event) => setRole(event.target.value)}
        />
      </Field>
      <Field label="Model">
        <ModelPicker value={model} onChange={setModel} />
      </Field>
    </FormDialog>
  )
}
