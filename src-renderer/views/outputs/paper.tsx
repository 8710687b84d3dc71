import type { ReactNode } from 'react'
import { cx } from '../../ui/cx.ts'

interface ScrollProps {
  label: string
  className?: string
  children: ReactNode
}

/** Fills the rest of a pane. It takes the focus, so that the keyboard can scroll it. */
export function Scroll({ label, className, children }: ScrollProps): ReactNode {
  return (
    <section
      aria-label={label}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
      tabIndex={0}
      className={cx('relative min-h-0 grow overflow-auto -outline-offset-2', className)}
    >
      {children}
    </section>
  )
}

/** A sheet on a desk, or with `compact` only what is written on it. */
export function Paper({ label, compact, children }: ScrollProps & { compact?: boolean }): ReactNode {
  if (compact)
    return (
      <Scroll label={label} className="px-3 py-2.5">
        {children}
      </Scroll>
    )
  return (
    <Scroll label={label} className="bg-sunken p-3 @4xl:p-6">
      <div className="card mx-auto min-h-full max-w-158 px-6 py-6 @xl:px-12 @xl:py-10 @4xl:px-14">{children}</div>
    </Scroll>
  )
}
