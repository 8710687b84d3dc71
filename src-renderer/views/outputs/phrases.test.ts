import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { DiffPart } from '../../../src-main/contract/files.ts'
import { inPhrases } from './phrases.ts'

const side = (parts: DiffPart[], without: string) =>
  parts.flatMap(({ change, text }) => (change === without ? [] : text)).join('')

test('joins neighbouring changes', () => {
  const parts: DiffPart[] = [
    { change: 'removed', text: 'the' },
    { change: 'added', text: 'a' },
    { change: 'same', text: ' ' },
    { change: 'removed', text: 'end' },
    { change: 'added', text: 'shortage' },
  ]
  expect(inPhrases(parts).map(({ text }) => text)).toEqual(['the end', 'a shortage'])
})

test('keeps both texts', async () => {
  const part = fc.record({ change: fc.constantFrom('same', 'added', 'removed'), text: fc.constantFrom(' ', 'a', 'b ') })
  const property = fc.property(fc.array(part), (parts) => {
    for (const without of ['added', 'removed']) expect(side(inPhrases(parts), without)).toBe(side(parts, without))
  })
  await fc.assert(property, { seed: 7 })
})
