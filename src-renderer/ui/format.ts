import { count, formatUsd, startOf } from '../../src-main/contract/format.ts'
import { matchKey } from '../../src-main/contract/names.ts'
import type { RunPreview } from '../../src-main/contract/plans.ts'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 })
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const dayOfYear = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const fullDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

/** An unknown cost is never shown as $0. */
export function formatCost(usd: number | null, estimated = false): string {
  return usd === null ? 'Cost unknown' : `${estimated ? '~' : ''}${formatUsd(usd)}`
}

/** A limit or a price as people write it: `$5`, `$0.50`, `$0.075`. */
export function formatLimit(usd: number): string {
  const minimumFractionDigits = Number.isInteger(usd) ? 0 : 2
  return `$${usd.toLocaleString('en-US', { minimumFractionDigits, maximumFractionDigits: 4 })}`
}

/** An estimate, which four decimals would make look exact. */
export function formatEstimate(cost: RunPreview['cost']): string {
  if (!cost) return 'Cost unknown'
  if (cost.highUsd === 0) return 'No cost'
  const [low, high] = [cost.lowUsd, cost.highUsd].map((usd) => `$${Math.max(usd, 0.01).toFixed(2)}`)
  if (cost.highUsd < 0.01) return `Under ${high}`
  return low === high ? `About ${low}` : `About ${low} to ${high}`
}

/** `950`, `12.4K`, `2M` */
export function formatCompact(amount: number): string {
  return compact.format(amount)
}

/** `8s`, `4m 05s`, `2h 10m`, `3d 4h` */
export function formatDuration(ms: number): string {
  const whole = (unit: number, of = Infinity): number => Math.floor(Math.max(ms, 0) / unit) % of
  if (ms < MINUTE) return `${whole(1000)}s`
  if (ms < HOUR) return `${whole(MINUTE)}m ${String(whole(1000, 60)).padStart(2, '0')}s`
  return ms < DAY ? `${whole(HOUR)}h ${whole(MINUTE, 60)}m` : `${whole(DAY)}d ${whole(HOUR, 24)}h`
}

export function formatClock(at: number): string {
  return clock.format(at)
}

/** A moment, or a calendar day such as `2031-12-31`, which is the same day in every time zone. */
export function formatDay(day: number | string): string {
  const date = new Date(typeof day === 'string' ? `${day}T00:00` : day)
  return (date.getFullYear() === new Date().getFullYear() ? dayOfYear : fullDay).format(date)
}

export function formatAgo(at: number, now = Date.now()): string {
  const ms = now - at
  if (ms < MINUTE) return 'just now'
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m ago`
  if (ms < DAY) return `${Math.floor(ms / HOUR)}h ago`
  return ms < 7 * DAY ? `${Math.floor(ms / DAY)}d ago` : formatDay(at)
}

/** Nothing where the name says it already. */
export function agentRole({ name, role }: { name: string; role: string }): string | undefined {
  return matchKey(role) === matchKey(name) ? undefined : role
}

export function isOverdue(day: string): boolean {
  return new Date(`${day}T23:59:59.999`).getTime() < Date.now()
}

/** The start of some Markdown. A table is cut between its rows, since half of one would show as bars and dashes. */
export function excerpt(text: string, characters: number, lines = Infinity): string {
  const kept = startOf(text, characters).split('\n').slice(0, lines)
  const start = kept.join('\n')
  if (start.length >= text.trimEnd().length) return text
  const table = kept.findLastIndex((line) => !line.startsWith('|')) + 1
  if (table === kept.length) return `${start.trimEnd()}${start.trimEnd().endsWith('|') ? '\n\n' : ''}…`
  const whole = text[start.length] === '\n' ? kept.length : kept.length - 1
  return `${kept
    .slice(0, whole - table > 2 ? whole : table)
    .join('\n')
    .trimEnd()}\n\n…`
}

/** `web` is "Web", and `mcp:notes` is "notes (MCP)". */
export function skillLabel(name: string): string {
  return name.startsWith('mcp:') ? `${name.slice(4)} (MCP)` : name.charAt(0).toUpperCase() + name.slice(1)
}

/** A field's error for a text that is too long. With `maxLength`, a long paste would be cut without a word. */
export function overlength(text: string, limit: number): string | undefined {
  if (text.length <= limit) return undefined
  return `This is ${count(text.length - limit, 'character')} over the limit of ${limit.toLocaleString('en-US')}.`
}
