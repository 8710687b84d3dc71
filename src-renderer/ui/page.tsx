import type { ReactNode } from 'react'

interface HeadedProps {
  title: string
  /** Buttons, at the right. */
  actions?: ReactNode
  children?: ReactNode
}

/** A whole view under its 44 px header. The content does its own scrolling. */
export function Page({ title, tabs, actions, children }: HeadedProps & { tabs?: ReactNode }): ReactNode {
  return (
    <div className="flex h-full min-w-0 flex-col">
      <header className="flex h-11 shrink-0 items-center gap-2 border-b pr-3 pl-5">
        <h1 className="mr-2 truncate font-semibold">{title}</h1>
        <div className="grow">{tabs}</div>
        {actions}
      </header>
      <div className="min-h-0 grow">{children}</div>
    </div>
  )
}

/** A scrolling, centred column of sections. */
export function Column({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="relative h-full overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto flex max-w-190 flex-col gap-8 px-8 py-8">{children}</div>
    </div>
  )
}

export function Section({ title, hint, actions, children }: HeadedProps & { hint?: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div className="flex items-end gap-4">
        <div className="min-w-0 grow">
          <h2 className="font-semibold">{title}</h2>
          {hint && <p className="text-muted">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  )
}

/** The left of a row that holds something other than a field. */
export function Labelled({ label, hint }: { label: string; hint: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 grow flex-col gap-0.5">
      <span className="truncate font-medium">{label}</span>
      <span className="text-sm wrap-break-word text-muted">{hint}</span>
    </div>
  )
}

/** A card whose children are rows with hairlines between them. */
export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <div className="card divide-y *:px-4 *:py-3">{children}</div>
}
