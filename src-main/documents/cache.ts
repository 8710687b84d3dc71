import { toErrorShape } from '../contract/errors.ts'

/** What an entry weighs at least, so that their number is bounded too. */
const OVERHEAD = 2000

/**
 * Remembers results, and refusals that would only repeat, until their weights pass `limit`; then the least recently
 * used go. The newest always stays, or a very large file would be parsed again for every page.
 */
export function createCache<Value>(
  limit: number,
  weigh: (value: Value) => number,
): (key: string, load: () => Promise<Value>) => Promise<Value> {
  const entries = new Map<string, { value: Promise<Value>; weight: number }>()

  let total = 0

  function settle(key: string, weight: number): void {
    const settled = entries.get(key)
    if (settled) settled.weight = weight
    total += weight
    for (const [other, entry] of entries) {
      if (total <= limit) break
      if (other === key || entry.weight === 0) continue
      entries.delete(other)
      total -= entry.weight
    }
  }

  return (key, load) => {
    let entry = entries.get(key)
    if (!entry) {
      entry = { value: load(), weight: 0 }
      entry.value.then(
        (value) => settle(key, OVERHEAD + weigh(value)),
        (error) =>
          ['invalid', 'limit'].includes(toErrorShape(error).code) ? settle(key, OVERHEAD) : entries.delete(key),
      )
    }
    entries.delete(key)
    entries.set(key, entry)
    return entry.value
  }
}
