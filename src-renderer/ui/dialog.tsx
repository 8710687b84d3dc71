import { Dialog as Base } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import { type FormEvent, type KeyboardEvent, type ReactNode, useRef } from 'react'
import { onSubmitKey } from '../app/commands.ts'
import { Button } from './button.tsx'
import { cx } from './cx.ts'
import { firstField } from './focus.ts'

const WIDTHS = { sm: 'w-100', md: 'w-140', lg: 'w-220' }

interface DialogProps {
  title: string
  description?: ReactNode
  onClose: () => void
  /** Called on Enter in a field, on Mod+Enter and by a `type="submit"` button, once the fields are valid. */
  onSubmit?: () => void
  /** Buttons, the main one last. */
  footer?: ReactNode
  size?: keyof typeof WIDTHS
  children?: ReactNode
}

/** Open for as long as it is mounted. */
export function Dialog({
  title,
  description,
  onClose,
  onSubmit,
  footer,
  size = 'md',
  children,
}: DialogProps): ReactNode {
  const popup = useRef<HTMLDivElement>(null)
  // Without a form of its own, the content may bring one.
  const Body = onSubmit ? 'form' : 'div'

  const onKeyDown = (event: KeyboardEvent): void =>
    onSubmitKey(() => popup.current?.querySelector('form')?.requestSubmit())(event)
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal={onSubmit !== undefined}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-scrim" />
        <Base.Popup
          initialFocus={() => firstField(popup.current) ?? true}
          ref={popup}
          onKeyDown={onKeyDown}
          className={cx('popup fixed inset-x-0 top-[10vh] mx-auto max-w-[calc(100vw-3rem)] rounded-xl', WIDTHS[size])}
        >
          <Body
            className="flex max-h-[80vh] flex-col"
            onSubmit={(event: FormEvent) => {
              event.preventDefault()
              // React events pass through portals, so a dialog opened from another would submit both.
              event.stopPropagation()
              onSubmit?.()
            }}
          >
            <div className="pt-4 pr-12 pb-3 pl-5">
              <Base.Title className="text-prose font-semibold wrap-break-word">{title}</Base.Title>
              {description && <Base.Description className="mt-0.5 text-muted">{description}</Base.Description>}
            </div>
            {children && <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
            {footer && <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          </Body>
          <Base.Close
            render={<Button variant="ghost" icon={X} aria-label="Close" className="absolute top-3.5 right-3" />}
          />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
