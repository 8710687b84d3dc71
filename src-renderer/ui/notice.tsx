import { CircleAlert, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'
import { INK, type Tone, WASH } from './tone.ts'

interface NoticeProps {
  tone?: Tone
  icon?: LucideIcon
  action?: ReactNode
  className?: string
  children: ReactNode
}

/** A tinted message in the flow of a page, with an optional button. */
export function Notice(props: NoticeProps): ReactNode {
  const { tone = 'idle', icon: Icon = CircleAlert, action, className, children } = props
  return (
    <div
      role={tone === 'fail' ? 'alert' : undefined}
      className={cx(
        'flex items-start gap-2 rounded-lg px-3 py-2',
        tone === 'idle' ? 'bg-hover' : WASH[tone],
        className,
      )}
    >
      <Icon className={cx('mt-0.75 size-3.5', INK[tone])} />
      <div className="flex min-w-0 grow flex-wrap items-start gap-2">
        <div className="min-w-0 grow basis-48 wrap-break-word">{children}</div>
        {action && <div className="-my-0.5 flex flex-wrap gap-2">{action}</div>}
      </div>
    </div>
  )
}
