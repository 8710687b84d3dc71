import type { ReactNode } from 'react'
import type { Price } from '../../src-main/contract/models.ts'
import { Field, NumberInput } from './field.tsx'

interface PriceFieldsProps {
  value: Partial<Price>
  onChange: (value: Partial<Price>) => void
}

const LABELS = { input: 'Input', output: 'Output', cached: 'Cached input' } as const

/** A model's rates, in dollars per million tokens. */
export function PriceFields({ value, onChange }: PriceFieldsProps): ReactNode {
  return (
    <div className="grid max-w-sm grid-cols-3 gap-3">
      {(['input', 'output', 'cached'] as const).map((name) => (
        <Field key={name} label={LABELS[name]}>
          <NumberInput
            unit="$"
            className="w-full"
            max={100_000}
            required={name !== 'cached'}
            value={value[name] ?? null}
            onChange={(usd) => onChange({ ...value, [name]: usd ?? undefined })}
          />
        </Field>
      ))}
    </div>
  )
}

export function wholePrice({ input, output, cached }: Partial<Price>): Price | undefined {
  return input === undefined || output === undefined ? undefined : { input, output, cached }
}
