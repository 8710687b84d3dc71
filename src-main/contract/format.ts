export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale loads its data, which takes a tenth of a command's start.
  const figure = Number.isInteger(amount)
    ? String(amount).replaceAll(/\B(?=(\d{3})+$)/g, ',')
    : amount.toLocaleString('en-US')
  return `${figure} ${amount === 1 ? noun : plural}`
}

/** Four decimals below a dollar, and never $0.0000 for something that was paid for. */
export function formatUsd(usd: number): string {
  if (usd === 0 || usd >= 1) return `$${usd.toFixed(2)}`
  return `$${Math.max(usd, 0.0001).toFixed(4)}`
}

/** At most the first `limit` characters, without splitting a surrogate pair. */
export const startOf = (text: string, limit: number): string => text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, '')

/** Cuts to at most `limit` characters, the ellipsis included. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${startOf(text, limit - 1)}…`
}

export const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ').trim()

export const escapeRegExp = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The calendar day on this computer, as `2031-12-31`. */
export function localDay(daysAhead = 0): string {
  const date = new Date()
  date.setDate(date.getDate() + daysAhead)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** A time on this computer, as `2031-12-31 09:30`. */
export const formatMinute = (at: number): string =>
  new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })

/** Letters and digits of any script, joined by hyphens. Empty where there are none. */
export function slug(title: string): string {
  const words =
    title
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  // Sixty characters of four bytes still fit any file system's limit on a name.
  return Array.from(words.join('-')).slice(0, 60).join('').replace(/-$/, '')
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3))
  return `${Number((bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0))} ${['B', 'kB', 'MB', 'GB'][power]}`
}
