import type { Failure } from './failures.ts'

export interface Patience {
  /** The first wait before a retry. Each further one is twice as long. */
  backoffMs: number
  /** How long a job's call waits for a server that has answered before. */
  outageMs: number
  /** How often an open app then tries again. */
  heldRetryMs: number
  /** How long a server may send nothing. One on this computer gets four times as long, to read a long prompt. */
  silenceMs: number
  /** How long the built-in model stays in memory without a call. */
  idleMs: number
}

export const PATIENCE: Patience = {
  backoffMs: 500,
  outageMs: 600_000,
  heldRetryMs: 30_000,
  silenceMs: 300_000,
  idleMs: 300_000,
}

const RETRIES: Partial<Record<Failure['kind'], number>> = {
  unreachable: 4,
  server: 5,
  dropped: 8,
  empty: 2,
  malformed: 2,
  rate: 10,
}
const LONGEST_BACKOFF_MS = 30_000
/** A server that asks for more is as good as away, and the user should hear of it. */
const LONGEST_WAIT_MS = 600_000

/** These failures cost nothing and end by themselves. */
export const isOutage = ({ kind }: Failure): boolean => kind === 'unreachable' || kind === 'server' || kind === 'rate'

/** How long to wait after the `count`th failure of its kind in one call, or undefined to give up. */
export function retryDelay(
  failure: Failure,
  { count, waitsOn }: { count: number; waitsOn: boolean },
  { backoffMs }: Patience,
): number | undefined {
  if (!waitsOn && count > (RETRIES[failure.kind] ?? 0)) return undefined
  const backoff = backoffMs * 2 ** (count - 1)
  const asked = 'afterMs' in failure ? failure.afterMs : undefined
  if (asked !== undefined)
    return asked > LONGEST_WAIT_MS ? undefined : Math.max(asked, Math.min(backoff / 10, LONGEST_BACKOFF_MS))
  // The jitter keeps calls that failed together from coming back together.
  return Math.min(backoff, LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 4)
}

export function describeWait(ms: number): string {
  const format = (amount: number, unit: string): string =>
    Math.round(amount).toLocaleString('en-US', { style: 'unit', unit, unitDisplay: 'long' })
  if (ms < 120_000) return format(Math.max(1, ms / 1000), 'second')
  return ms < 7_200_000 ? format(ms / 60_000, 'minute') : format(ms / 3_600_000, 'hour')
}
