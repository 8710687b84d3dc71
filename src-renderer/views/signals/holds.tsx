import { type ReactNode, useRef, useState } from 'react'
import { modelName, type Price } from '../../../src-main/contract/models.ts'
import type { Signal } from '../../../src-main/contract/signals.ts'
import { useProject } from '../../app/data.ts'
import { navigate } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Field, NumberInput } from '../../ui/field.tsx'
import { ModelPicker } from '../../ui/model-picker.tsx'
import { PriceFields, wholePrice } from '../../ui/price-fields.tsx'
import { Actions, type Answering, useAnswer } from './use-answer.tsx'

export function Budget({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const { draft, edit } = answering
  const { suggestedBudgetUsd, suggestedTokenCap, estimate, model } = signal.detail
  const [price, setPrice] = useState<Partial<Price>>()
  const form = useRef<HTMLFormElement>(null)
  // A field that holds a wrong number has changed nothing, so the suggestion would be sent in its place.
  const send: Answering['send'] = (action, change) => {
    if (action !== 'approve' || form.current?.reportValidity()) answering.send(action, change)
  }

  if (price && model) {
    return (
      <form ref={form} className="flex flex-col gap-3" onSubmit={(event) => event.preventDefault()}>
        <p className="text-sm text-muted">
          The price of {modelName(model.model)}, per million tokens. The calls so far are counted again with it.
        </p>
        <PriceFields value={price} onChange={setPrice} />
        <div className="flex gap-1.5">
          <Button
            variant="primary"
            busy={answering.sending === 'approve'}
            onClick={() => send('approve', { price: wholePrice(price), budgetUsd: undefined, tokenCap: undefined })}
          >
            Save and continue
          </Button>
          <Button variant="ghost" onClick={() => setPrice(undefined)}>
            Back
          </Button>
        </div>
      </form>
    )
  }
  return (
    <form ref={form} className="flex flex-col gap-3" onSubmit={(event) => event.preventDefault()}>
      {suggestedBudgetUsd !== undefined && (
        <Field label="New budget">
          <NumberInput
            unit="$"
            max={1_000_000}
            value={draft.budgetUsd ?? suggestedBudgetUsd}
            onChange={(usd) => edit({ budgetUsd: usd ?? undefined })}
          />
        </Field>
      )}
      {suggestedTokenCap !== undefined && (
        <Field label="New token cap">
          <NumberInput
            step={1}
            min={1000}
            value={draft.tokenCap ?? suggestedTokenCap}
            onChange={(cap) => edit({ tokenCap: cap ?? undefined })}
          />
        </Field>
      )}
      <Actions answering={{ ...answering, send }}>
        {estimate && <Button onClick={() => setPrice({})}>Give the real price</Button>}
      </Actions>
    </form>
  )
}

export function Connection({ signal }: { signal: Signal }): ReactNode {
  const answering = useAnswer(signal)
  const localOnly = useProject(signal.projectId).data?.localOnly
  return (
    <>
      {signal.detail.retryFrom !== undefined && (
        <p className="-mt-1.5 text-sm text-muted">Muster keeps trying, and goes on when the server is back.</p>
      )}
      <Actions answering={answering}>
        <ModelPicker
          value={null}
          placeholder="Use another model"
          localOnly={localOnly}
          onChange={(model) => answering.send('approve', { model })}
        />
        <Button onClick={() => navigate({ view: 'settings' })}>Open Settings</Button>
      </Actions>
    </>
  )
}
