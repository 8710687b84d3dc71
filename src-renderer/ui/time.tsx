import { type ReactNode, useEffect, useState } from 'react'
import { formatAgo, formatClock, formatDay, formatDuration } from './format.ts'

/** The time, renewed every `everyMs`. Null stops it. */
export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (everyMs === null) return
    const timer = setInterval(() => setNow(Date.now()), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return now
}

export function Ago({ at, className }: { at: number; className?: string }): ReactNode {
  const now = useNow(30_000)
  return (
    <time dateTime={new Date(at).toISOString()} title={`${formatDay(at)}, ${formatClock(at)}`} className={className}>
      {formatAgo(at, now)}
    </time>
  )
}

/** Ticks until `to` is known. */
export function Elapsed({ from, to }: { from: number; to: number | null }): ReactNode {
  const now = useNow(to === null ? 1000 : null)
  return <span className="tabular-nums">{formatDuration((to ?? now) - from)}</span>
}
