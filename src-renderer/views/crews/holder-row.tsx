import type { ReactNode } from 'react'
import { Avatar } from '../../ui/avatar.tsx'

interface HolderRowProps {
  name: string
  /** A person has none. */
  color?: string
  /** The line below the name. False leaves a part out. */
  notes: (string | false)[]
  /** At the right. */
  children?: ReactNode
}

/** An agent or a person in a list. */
export function HolderRow({ name, color, notes, children }: HolderRowProps): ReactNode {
  return (
    <div className="flex items-center gap-3">
      <Avatar name={name} color={color} size="lg" />
      <div className="min-w-0 grow">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-sm text-muted">{notes.filter(Boolean).join(' · ')}</p>
      </div>
      <div className="flex shrink-0 items-center gap-3 text-muted tabular-nums">{children}</div>
    </div>
  )
}
