import type { ReactNode } from 'react'
import type { Seat } from '../../../src-main/contract/crews.ts'
import { Avatar } from '../../ui/avatar.tsx'
import { cx } from '../../ui/cx.ts'

interface HolderRowProps {
  name: string
  /** The first line, where it is not the name. */
  title?: string
  /** A person has none. */
  color?: string
  /** The second line. False leaves a part out. */
  notes: (string | false)[]
  /** Makes the row a button. */
  onOpen?: () => void
  /** At the right. */
  children?: ReactNode
}

/** An agent or a person in a list. */
export function HolderRow({ name, title = name, color, notes, onOpen, children }: HolderRowProps): ReactNode {
  const Text = onOpen ? 'button' : 'div'
  return (
    <div className="flex items-center gap-3">
      <Avatar name={name} color={color} size="lg" />
      <Text onClick={onOpen} className={cx('min-w-0 grow rounded-sm text-left', onOpen && 'group cursor-pointer')}>
        <span className="block truncate font-medium group-hover:underline">{title}</span>
        <span className="block truncate text-sm text-muted">{notes.filter(Boolean).join(' · ')}</span>
      </Text>
      <div className="flex shrink-0 items-center gap-3 text-muted tabular-nums">{children}</div>
    </div>
  )
}

/** A seat is its role, so that comes first. */
export function SeatRow({
  seat,
  note = false,
  ...rest
}: Pick<HolderRowProps, 'onOpen' | 'children'> & { seat: Seat; note?: string | false }): ReactNode {
  const { role, holder } = seat
  const isAgent = holder.kind === 'agent'
  return (
    <HolderRow
      name={holder.name}
      title={role}
      color={isAgent ? holder.color : undefined}
      notes={[`${holder.name}, ${isAgent ? 'an agent' : 'a person'}`, note]}
      {...rest}
    />
  )
}
