import { Select as Base } from '@base-ui/react/select'
import { Check, ChevronDown, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'

export interface Option<Value extends string = string> {
  value: Value
  label: string
  hint?: string
  /** Options that follow each other with the same group stand under that heading. */
  group?: string
  disabled?: boolean
}

interface SelectProps<Value extends string> {
  value: Value | null
  onChange: (value: Value) => void
  options: readonly Option<Value>[]
  /** Its name, where no `Field` gives one. */
  label?: string
  placeholder?: string
  icon?: LucideIcon
  /** No border, for toolbars. */
  quiet?: boolean
  disabled?: boolean
  className?: string
}

/** The look of a button that opens a choice. */
export function triggerClass(quiet: boolean | undefined): string {
  return cx(
    'inline-flex h-7 min-w-0 items-center gap-1.5 px-2 text-left transition-colors select-none hover:bg-hover data-popup-open:bg-hover',
    quiet ? 'rounded-md text-muted hover:text-ink disabled:opacity-50' : 'control',
  )
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { value, onChange, options, label, placeholder, icon: Icon, quiet, disabled, className } = props
  return (
    <Base.Root value={value} onValueChange={(next) => next !== null && onChange(next)} disabled={disabled}>
      <Base.Trigger aria-label={label} className={cx(triggerClass(quiet), className)}>
        {Icon && <Icon className="size-3.5" />}
        <Base.Value className="grow truncate">
          {options.find((option) => option.value === value)?.label ?? <span className="text-muted">{placeholder}</span>}
        </Base.Value>
        <ChevronDown className="size-3.5 text-faint" />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner alignItemWithTrigger={false} align="start" sideOffset={4}>
          <Base.Popup className="popup max-w-96 min-w-(--anchor-width)">
            <Base.List aria-label={label} className="max-h-[min(24rem,var(--available-height))] overflow-y-auto p-1">
              {options.map((option, index) => [
                option.group && option.group !== options[index - 1]?.group && (
                  <div key="group" aria-hidden className="px-2 pt-2 pb-1 text-xs font-medium text-muted">
                    {option.group}
                  </div>
                ),
                <Base.Item key={option.value} value={option.value} disabled={option.disabled} className="popup-item">
                  <div className="min-w-0 grow py-1">
                    <Base.ItemText className="truncate">{option.label}</Base.ItemText>
                    {option.hint && <div className="line-clamp-2 text-sm text-muted">{option.hint}</div>}
                  </div>
                  <Check className={cx('size-3.5', option.value !== value && 'invisible')} />
                </Base.Item>,
              ])}
            </Base.List>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}
