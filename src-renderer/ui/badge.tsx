import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'
import { INK, type Tone, WASH } from './tone.ts'

interface BadgeProps {
  tone?: Tone
  icon?: LucideIcon
  className?: string
  children: ReactNode
}

export function Badge({ tone = 'idle', icon: Icon, className, children }: BadgeProps): ReactNode {
  const shape = 'inline-flex h-5 shrink-0 items-center gap-1 rounded-full px-2 text-xs font-medium whitespace-nowrap'
  return (
    <span className={cx(shape, 'tabular-nums', INK[tone], WASH[tone], className)}>
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  )
}
