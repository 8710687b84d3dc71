import { Checkbox as BaseCheckbox } from '@base-ui/react/checkbox'
import { Switch as Base } from '@base-ui/react/switch'
import { Check } from 'lucide-react'
import type { ReactNode } from 'react'

interface ToggleProps {
  checked: boolean
  onChange: (checked: boolean) => void
  disabled?: boolean
}

/** Name it with a `Field` around it, or with `label`. */
export function Switch({ onChange, label, ...rest }: ToggleProps & { label?: string }): ReactNode {
  return (
    <Base.Root
      aria-label={label}
      onCheckedChange={(checked) => onChange(checked)}
      className="flex h-4.5 w-8 shrink-0 rounded-full bg-faint p-0.5 transition-colors data-checked:bg-accent data-disabled:opacity-50"
      {...rest}
    >
      <Base.Thumb className="size-3.5 rounded-full bg-on-accent shadow-card transition-transform data-checked:translate-x-3.5" />
    </Base.Root>
  )
}

export function Checkbox({ onChange, children, ...rest }: ToggleProps & { children: ReactNode }): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <BaseCheckbox.Root
        onCheckedChange={(checked) => onChange(checked)}
        className="mt-0.5 grid size-4 shrink-0 place-items-center rounded-sm border border-faint bg-raised text-on-accent data-checked:border-accent data-checked:bg-accent data-disabled:opacity-50"
        {...rest}
      >
        <BaseCheckbox.Indicator render={<Check className="size-3 stroke-3" />} />
      </BaseCheckbox.Root>
      <span className="min-w-0">{children}</span>
    </label>
  )
}
