import type { ComponentProps, ReactNode } from 'react'
import { hrefOf, type Route } from '../../app/navigation.ts'
import { cx } from '../../ui/cx.ts'

export function NavLink({
  to,
  current,
  className,
  children,
  ...rest
}: ComponentProps<'a'> & { to: Route; current: boolean }): ReactNode {
  return (
    <a
      href={hrefOf(to)}
      draggable={false}
      aria-current={current ? 'page' : undefined}
      className={cx(
        'flex h-7 cursor-default items-center gap-2 rounded-md px-2 -outline-offset-2 select-none',
        current ? 'bg-selected' : 'hover:bg-hover',
        className,
      )}
      {...rest}
    >
      {children}
    </a>
  )
}
