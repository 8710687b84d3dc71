import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseAmount } from './amount.ts'

test('an amount is read as it was meant, or refused with the reason', () => {
  const read = ['0,50', ' $0.50 ', ',5', '0,075', '1.250', '1,000.50', '1.000,50', '1 000', '1e-3'].map((text) =>
    parseAmount(text),
  )
  expect(read).toEqual([0.5, 0.5, 0.5, 0.075, 1.25, 1000.5, 1000.5, 1000, 0.001])
  for (const text of ['-1', '', 'five', '1,2,3', '1.2.3', '0x10', '1e999']) {
    expect(parseAmount(text)).toBe('Give a number of at least 0.')
  }
  expect(parseAmount('1,250')).toBe('Write 1250 or 1.250, since 1,250 could mean either.')
  expect(parseAmount('2,5', { kind: 'whole number', least: 1, most: 64 })).toBe('Give a whole number from 1 to 64.')
})

test('amounts survive the way that each country writes them', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'pt-BR'), (cents, locale) => {
      expect(parseAmount((cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }))).toBe(cents / 100)
      expect(parseAmount(cents.toLocaleString(locale), { kind: 'whole number' })).toBe(cents)
    }),
    { seed: 1 },
  )
})
