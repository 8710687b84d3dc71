import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ErrorShape } from '../../src-main/contract/errors.ts'
import type { Query } from '../app/query.ts'
import { Button } from './button.tsx'
import { cx } from './cx.ts'
import { Notice } from './notice.tsx'

interface EmptyProps {
  icon: LucideIcon
  title: string
  /** The next step, as buttons. */
  action?: ReactNode
  children?: ReactNode
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="flex h-full min-h-0 grow flex-col items-center justify-center-safe overflow-y-auto p-6 text-center">
      <div className="card mb-3 grid size-10 shrink-0 place-items-center rounded-xl text-muted">
        <Icon className="size-5" />
      </div>
      <p className="max-w-md font-medium wrap-break-word">{title}</p>
      {children && <div className="mt-1 max-w-sm text-balance text-muted">{children}</div>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  )
}

/** Appears late, so that a quick answer does not flash it. */
export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <output className="flex h-full grow animate-late items-center justify-center gap-2 p-6 text-muted">
      <LoaderCircle className="size-3.5 animate-spin" />
      {label}
    </output>
  )
}

interface ErrorProps {
  error: ErrorShape
  retry?: () => void
}

/** Fills a view that could not load. */
export function ErrorState({ error, retry }: ErrorProps): ReactNode {
  return (
    <div role="alert" className="h-full grow">
      <Empty icon={CircleAlert} title={error.message} action={retry && <Button onClick={retry}>Try again</Button>}>
        {error.next}
      </Empty>
    </div>
  )
}

/** A refusal, beside the form that caused it. */
export function ErrorNotice({ error, retry }: ErrorProps): ReactNode {
  const action = retry && (
    <Button size="sm" onClick={retry}>
      Try again
    </Button>
  )
  return (
    <Notice tone="fail" action={action}>
      {error.message} {error.next}
    </Notice>
  )
}

/** Shows a query's loading or error state until it has data. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>
  children: (data: Data) => ReactNode
}): ReactNode {
  if (query.error) return <ErrorState error={query.error} retry={query.reload} />
  return query.data === undefined ? <Loading /> : children(query.data)
}

/** `share` runs from 0 to 1. */
export function ProgressBar({
  share,
  label,
  className,
}: {
  share: number
  label: string
  className?: string
}): ReactNode {
  return (
    <progress
      aria-label={label}
      value={share}
      className={cx('block h-1 overflow-hidden rounded-full', className ?? 'w-full')}
    />
  )
}
