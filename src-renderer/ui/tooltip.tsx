import { Tooltip as Base } from '@base-ui/react/tooltip'
import type { ReactElement, ReactNode } from 'react'
import { Keys } from './keys.tsx'

interface TooltipProps {
  label: ReactNode
  keys?: string
  children: ReactElement
}

export function Tooltip({ label, keys, children }: TooltipProps): ReactNode {
  return (
    <Base.Root disableHoverablePopup>
      <Base.Trigger render={children} />
      <Base.Portal>
        <Base.Positioner sideOffset={6}>
          <Base.Popup className="popup flex max-w-72 items-center gap-2 rounded-md px-2 py-1 text-sm">
            {label}
            {keys && <Keys keys={keys} />}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}
