import type { ReactNode } from 'react'
import { localDay } from '../../../src-main/contract/format.ts'
import { fill } from '../../../src-main/contract/placeholders.ts'
import type { Plan } from '../../../src-main/contract/plan-file.ts'
import { Field, Textarea } from '../../ui/field.tsx'

type Values = Record<string, string>

/** What a plan's form starts with. Crews often take today's date as an input, which their code supplied. */
export function initialValues(inputs: Plan['inputs'] = {}): Values {
  const today = localDay()
  const known = new Map([
    ['current_date', today],
    ['current_year', today.slice(0, 4)],
  ])
  return Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, input.default ?? known.get(name) ?? '']),
  )
}

/** A plan's text as it will read. An input that has no value yet shows its label. */
export function withValues(text: string, inputs: Plan['inputs'] = {}, values: Values): string {
  const shown = Object.entries(inputs).map(
    ([name, { label = name }]) => [name, values[name]?.trim() || `[${label}]`] as const,
  )
  return fill(text, new Map([['file', 'each file'], ...shown]))
}

interface InputFieldsProps {
  inputs: Plan['inputs']
  values: Values
  onChange: (values: Values) => void
}

export function InputFields({ inputs = {}, values, onChange }: InputFieldsProps): ReactNode {
  return Object.entries(inputs).map(([name, input]) => (
    <Field key={name} label={`${input.label ?? name}${input.default === '' ? ' (optional)' : ''}`}>
      <Textarea
        rows={1}
        required={input.default !== ''}
        className="max-h-40"
        value={values[name] ?? ''}
        onChange={(event) => onChange({ ...values, [name]: event.target.value })}
      />
    </Field>
  ))
}
