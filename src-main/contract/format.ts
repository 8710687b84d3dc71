export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`
}

/** Four decimals below a dollar, and never $0.0000 for something that was paid for. */
export function formatUsd(usd: number): string {
  if (usd === 0 || usd >= 1) return `$${usd.toFixed(2)}`
  return `$${Math.max(usd, 0.0001).toFixed(4)}`
}

/** Cuts to at most `limit` characters, the ellipsis included, without splitting a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

export const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ').trim()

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
