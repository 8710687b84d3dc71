import type { ReactNode } from 'react'
import type { Seat } from '../../../src-main/contract/crews.ts'
import { Avatar } from '../../ui/avatar.tsx'

interface HolderRowProps {
  name: string
  /** The first line, where it is not the name. */
  title?: string
  /** A person has none. */
  color?: string
  /** The second line. False leaves a part out. */
  notes: (string | false)[]
  /** At the right. */
  children?: ReactNode
}

/** An agent or a person in a list. */
export function HolderRow({ name, title = name, color, notes, children }: HolderRowProps): ReactNode {
  return (
    <div className="flex items-center gap-3">
      <Avatar name={name} color={color} size="lg" />
      <div className="min-w-0 grow">
        <p className="truncate font-medium">{title}</p>
        <p className="truncate text-sm text-muted">{notes.filter(Boolean).join(' · ')}</p>
      </div>
      <div className="flex shrink-0 items-center gap-3 text-muted tabular-nums">{children}</div>
    </div>
  )
}

/** A seat is its role, so that comes first. */
export function SeatRow({
  seat,
  note = false,
  children,
}: {
  seat: Seat
  note?: string | false
  children: ReactNode
}): ReactNode {
  const { role, holder } = seat
  const isAgent = holder.kind === 'agent'
  return (
    <HolderRow
      name={holder.name}
      title={role}
      color={isAgent ? holder.color : undefined}
      notes={[`${holder.name}, ${isAgent ? 'an agent' : 'a person'}`, note]}
    >
      {children}
    </HolderRow>
  )
}
