import { Popover as Base } from '@base-ui/react/popover'
import type { ReactElement, ReactNode } from 'react'
import { cx } from './cx.ts'

interface PopoverProps {
  label: string
  trigger: ReactElement
  open?: boolean
  onOpenChange?: (open: boolean) => void
  align?: 'start' | 'center' | 'end'
  /** Replaces the usual width and padding. */
  className?: string
  children: ReactNode
}

export function Popover({ label, trigger, align = 'start', className, children, ...state }: PopoverProps): ReactNode {
  return (
    <Base.Root {...state}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4} collisionPadding={12} collisionAvoidance={{ align: 'shift' }}>
          <Base.Popup
            aria-label={label}
            className={cx('popup max-h-(--available-height) overflow-y-auto', className ?? 'w-72 p-3')}
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}
