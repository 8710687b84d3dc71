import { expect, test } from 'vitest'
import { MusterError } from '../contract/errors.ts'
import { createCache } from './cache.ts'

test('drops the least recently used, and keeps the newest however large', async () => {
  const cached = createCache<number>(2.5e6, (size) => size)
  const loads: string[] = []
  for (const key of 'abacabzza') await cached(key, async () => (loads.push(key), key === 'z' ? 9e6 : 1e6))
  expect(loads.join('')).toBe('abcbza')
})

test('remembers a refusal, and not a mishap', async () => {
  const cached = createCache<number>(1e6, () => 1)
  for (const code of ['invalid', 'unavailable'] as const) {
    await expect(cached(code, () => Promise.reject(new MusterError(code, 'No.')))).rejects.toThrow('No.')
  }
  await expect(cached('invalid', async () => 1)).rejects.toThrow('No.')
  expect(await cached('unavailable', async () => 1)).toBe(1)
})
