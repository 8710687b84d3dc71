import { Tabs as Base } from '@base-ui/react/tabs'
import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'

interface TabsProps<Value extends string> {
  label: string
  value: Value
  onChange: (value: Value) => void
  tabs: readonly { value: Value; label: string; icon?: LucideIcon; count?: number }[]
  className?: string
}

/** The row of tabs. Render the chosen one's content yourself. */
export function Tabs<Value extends string>({ label, value, onChange, tabs, className }: TabsProps<Value>): ReactNode {
  return (
    <Base.Root value={value} onValueChange={(next: Value) => onChange(next)} className={className}>
      <Base.List aria-label={label} activateOnFocus className="flex gap-0.5">
        {tabs.map(({ icon: Icon, ...tab }) => (
          <Base.Tab
            key={tab.value}
            value={tab.value}
            className={cx(
              'flex h-7 items-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap transition-colors select-none',
              tab.value === value ? 'bg-selected' : 'text-muted hover:bg-hover hover:text-ink',
            )}
          >
            {Icon && <Icon className="size-3.5" />}
            {tab.label}
            {!!tab.count && <span className="text-sm font-normal text-muted tabular-nums">{tab.count}</span>}
          </Base.Tab>
        ))}
      </Base.List>
    </Base.Root>
  )
}
