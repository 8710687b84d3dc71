import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../ui/button.tsx'
import { returnsFocus } from '../../ui/focus.ts'

const BODY = 'side-pane'

export function enterPane(): void {
  document.getElementById(BODY)?.focus()
}

interface PaneProps {
  label: string
  heading: ReactNode
  actions?: ReactNode
  onClose: () => void
  children: ReactNode
}

export function Pane({ label, heading, actions, onClose, children }: PaneProps): ReactNode {
  return (
    <aside ref={returnsFocus} aria-label={label} className="flex h-full min-w-75 flex-col">
      <div className="flex h-10 shrink-0 items-center gap-0.5 border-b px-2.5">
        <h2 className="flex min-w-0 grow font-semibold">{heading}</h2>
        {actions}
        <IconButton icon={X} label="Close" keys="Esc" onClick={onClose} />
      </div>
      <div
        id={BODY}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so the keyboard must reach it.
        tabIndex={0}
        className="relative flex min-h-0 grow flex-col gap-5 overflow-y-auto p-4 -outline-offset-2 [&_article]:-mx-1 [&_article]:p-3"
      >
        {children}
      </div>
    </aside>
  )
}

export function Part({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex h-6 items-center justify-between">
        <h3 className="text-sm font-medium text-muted">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  )
}
