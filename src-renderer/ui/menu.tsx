import { ContextMenu as BaseContext } from '@base-ui/react/context-menu'
import { Menu as Base } from '@base-ui/react/menu'
import { Ellipsis, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { attempt } from '../app/toast.ts'
import { Button } from './button.tsx'
import { cx } from './cx.ts'
import { Keys } from './keys.tsx'

/** `run` may be async: a failure becomes a toast. False leaves the item out. */
export type MenuItem =
  | { label: string; run: () => unknown; icon?: LucideIcon; keys?: string; danger?: boolean; disabled?: boolean }
  | 'separator'
  | false

interface MenuProps {
  items: readonly MenuItem[]
  /** The name of the usual "…" button. */
  label?: string
  /** Another button to open it with. */
  trigger?: ReactElement
  align?: 'start' | 'end'
}

export function Menu({ items, label = 'More', trigger, align = 'end' }: MenuProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={trigger ?? <Button variant="ghost" icon={Ellipsis} aria-label={label} />} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4}>
          <Items items={items} />
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}

/** Opens on a right click on its child. */
export function ContextMenu({ items, children }: { items: readonly MenuItem[]; children: ReactElement }): ReactNode {
  return (
    <BaseContext.Root>
      <BaseContext.Trigger render={children} />
      <BaseContext.Portal>
        <BaseContext.Positioner>
          <Items items={items} />
        </BaseContext.Positioner>
      </BaseContext.Portal>
    </BaseContext.Root>
  )
}

function Items({ items }: Pick<MenuProps, 'items'>): ReactNode {
  return (
    <Base.Popup className="popup max-h-(--available-height) max-w-80 min-w-44 overflow-y-auto p-1">
      {items.map((item, index) => {
        if (!item) return null
        if (item === 'separator') return <BaseContext.Separator key={index} className="-mx-1 my-1 border-t" />
        const { label, run, icon: Icon, keys, danger, disabled } = item
        return (
          <Base.Item
            key={index}
            disabled={disabled}
            onClick={() => attempt(run)}
            className={cx('popup-item', danger && 'text-fail')}
          >
            {Icon && <Icon className={cx('size-3.5', !danger && 'text-muted')} />}
            <span className="grow truncate">{label}</span>
            {keys && <Keys keys={keys} />}
          </Base.Item>
        )
      })}
    </Base.Popup>
  )
}
