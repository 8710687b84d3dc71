import { type ReactNode, useState } from 'react'
import type { ModelChoice, Price } from '../../../src-main/contract/models.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Field, NumberInput } from '../../ui/field.tsx'
import { formatLimit } from '../../ui/format.ts'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { ModelTest } from '../setup/model-test.tsx'
import { updateSettings } from './update.ts'

export function DefaultModel({ model }: { model: ModelChoice | null }): ReactNode {
  return (
    <Section title="Default model">
      <Rows>
        <div className="flex items-center justify-between gap-6">
          <Labelled label="Model" hint="Plans, works and reviews in new projects." />
          <ModelPicker className="w-56" value={model} onChange={(next) => updateSettings({ model: next })} />
        </div>
        {model && <PriceRow model={model} />}
        {model && (
          <ModelTest key={`${model.connectionId} ${model.model}`} model={model}>
            <Labelled label="What it can do" hint="Two short calls: one with a tool, one for a structured reply." />
          </ModelTest>
        )}
      </Rows>
    </Section>
  )
}

function describe(price: Price | null | undefined): string {
  if (!price) return 'Unknown, so the token cap guards a project instead of its budget.'
  if (price.input + price.output === 0) return 'Free.'
  return `${formatLimit(price.input)} in and ${formatLimit(price.output)} out, per million tokens.`
}

function PriceRow({ model }: { model: ModelChoice }): ReactNode {
  const { data, error } = useQuery('models.list', { connectionId: model.connectionId }, ['connections'])
  const [editing, setEditing] = useState(false)
  const price = model.price ?? data?.find(({ id }) => id === model.model)?.price
  const hint = (price ?? data) ? describe(price) : (error?.message ?? 'Looking it up…')
  return (
    <div className="flex items-center justify-between gap-6">
      <Labelled label={model.price ? 'Your own price' : 'Price'} hint={hint} />
      <Button onClick={() => setEditing(true)}>Set price</Button>
      {editing && <PriceDialog model={model} from={price ?? {}} onClose={() => setEditing(false)} />}
    </div>
  )
}

function PriceDialog({
  model,
  from,
  onClose,
}: {
  model: ModelChoice
  from: Partial<Price>
  onClose: () => void
}): ReactNode {
  const [typed, setTyped] = useState(from)
  const { input, output, cached } = typed
  function save(price: Price | undefined): void {
    updateSettings({ model: { ...model, price } })
    onClose()
  }
  const field = (name: keyof Price, label: string): ReactNode => (
    <Field label={label}>
      <NumberInput
        unit="$"
        className="w-full"
        max={100_000}
        required={name !== 'cached'}
        value={typed[name] ?? null}
        onChange={(usd) => setTyped({ ...typed, [name]: usd ?? undefined })}
      />
    </Field>
  )
  return (
    <Dialog
      title="Set the price"
      description="Per million tokens. New projects count their spend with it."
      size="sm"
      onClose={onClose}
      onSubmit={() => input !== undefined && output !== undefined && save({ input, output, cached })}
      footer={
        <>
          {model.price && <Button onClick={() => save(undefined)}>Use the list price</Button>}
          <Button type="submit" variant="primary">
            Save
          </Button>
        </>
      }
    >
      <div className="grid grid-cols-3 gap-3">
        {field('input', 'Input')}
        {field('output', 'Output')}
        {field('cached', 'Cached input')}
      </div>
    </Dialog>
  )
}
