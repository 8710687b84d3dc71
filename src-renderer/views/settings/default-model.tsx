import { type ReactNode, useState } from 'react'
import type { ModelChoice, Price, PriceSource } from '../../../src-main/contract/models.ts'
import { useQuery } from '../../app/query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { formatLimit } from '../../ui/format.ts'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { Labelled, Rows, Section } from '../../ui/page.tsx'
import { PriceFields, wholePrice } from '../../ui/price-fields.tsx'
import { ModelTest } from '../setup/model-test.tsx'
import { updatePrice, updateSettings } from './update.ts'

export function DefaultModel({ model }: { model: ModelChoice | null }): ReactNode {
  return (
    <Section title="Default model">
      <Rows>
        <div className="flex items-center justify-between gap-6">
          <Labelled label="Model" hint="The main model of new projects. It plans, works and reviews." />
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

function describe({ price, source }: { price: Price; source: PriceSource }): string {
  if (price.input + price.output === 0) return 'Free.'
  const rates = `${formatLimit(price.input)} in and ${formatLimit(price.output)} out, per million tokens.`
  return source === 'estimate' ? `Unknown, so budgets count it at a high estimate: ${rates}` : rates
}

export function PriceRow({ model: { connectionId, model } }: { model: ModelChoice }): ReactNode {
  const { data, error } = useQuery('models.price', { connectionId, model }, ['connections'])
  const [typed, setTyped] = useState<Partial<Price>>()
  const isOwn = data?.source === 'user'
  function save(price: Price | null | undefined): void {
    if (price === undefined) return
    updatePrice({ connectionId, model }, price)
    setTyped(undefined)
  }
  return (
    <div className="flex items-center justify-between gap-6">
      <Labelled
        label={isOwn ? 'Your own price' : 'Price'}
        hint={data ? describe(data) : (error?.message ?? 'Looking it up…')}
      />
      <Button onClick={() => setTyped(data && data.source !== 'estimate' ? data.price : {})}>Set price</Button>
      {typed && (
        <Dialog
          title="Set the price"
          description="Per million tokens. From now on it applies to this model in every project."
          size="sm"
          onClose={() => setTyped(undefined)}
          onSubmit={() => save(wholePrice(typed))}
          footer={
            <>
              {isOwn && <Button onClick={() => save(null)}>Use the list price</Button>}
              <Button type="submit" variant="primary">
                Save
              </Button>
            </>
          }
        >
          <PriceFields value={typed} onChange={setTyped} />
        </Dialog>
      )}
    </div>
  )
}
