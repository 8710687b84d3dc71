import type { KeyboardEvent, ReactNode } from 'react'
import { hrefOf, type Route } from '../../app/navigation.ts'
import { cx } from '../../ui/cx.ts'

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }
const DEEPEST_INDENT = 4

export const teamRoute = (projectId: string, at: string): Route => ({ view: 'project', projectId, tab: 'team', at })

/** The row above or below, among those of one `nav`, where the key is an arrow. */
export function rowAtArrow(event: KeyboardEvent<HTMLElement>): HTMLElement | undefined {
  const step = STEPS[event.key]
  if (!step) return undefined
  event.preventDefault()
  const rows = [...(event.currentTarget.closest('nav')?.querySelectorAll<HTMLElement>('a, [aria-current]') ?? [])]
  return rows[rows.indexOf(event.currentTarget) + step]
}

interface SideLinkProps {
  route: Route
  current: boolean
  depth?: number
  children: ReactNode
}

/** A row of the list at the left of a view. The arrow keys move between the rows of one `nav`. */
export function SideLink({ route, current, depth = 0, children }: SideLinkProps): ReactNode {
  return (
    <a
      href={hrefOf(route)}
      aria-current={current ? 'page' : undefined}
      draggable={false}
      onKeyDown={(event) => rowAtArrow(event)?.focus()}
      className={cx('flex min-h-8 items-center gap-2 rounded-md px-2', current ? 'bg-selected' : 'hover:bg-hover')}
    >
      {Array.from({ length: Math.min(depth, DEEPEST_INDENT) }, (_, level) => (
        <span key={level} className="-my-px ml-2.75 shrink-0 self-stretch border-l border-line-strong" />
      ))}
      {children}
    </a>
  )
}

export function SideHeading({ children, action }: { children: string; action?: ReactNode }): ReactNode {
  return (
    <div className="flex h-7 shrink-0 items-center justify-between pl-2">
      <h2 className="text-sm font-medium text-muted">{children}</h2>
      {action}
    </div>
  )
}
