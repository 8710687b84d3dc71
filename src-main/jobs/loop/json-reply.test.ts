import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fairShares } from '../../prompts/fair-share.ts'
import { readJson } from './json-reply.ts'

const options = { seed: 4, numRuns: 300 }
const object = fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }).map((value) => JSON.stringify(value))

test('an object is found whatever prose and fences surround it', async () => {
  await fc.assert(
    fc.property(object, (json) => {
      expect(readJson(`Here's {the} plan:\n\`\`\`json\n${json}\n\`\`\`\nIt's done }`)).toEqual(JSON.parse(json))
    }),
    options,
  )
})

test('no part of an object passes for the whole', async () => {
  await fc.assert(
    fc.property(object, fc.nat(), (json, at) => {
      expect(() => readJson(json.slice(0, at % json.length))).toThrow(/cut off|no JSON/)
    }),
    options,
  )
})

test('small slips are mended', () => {
  expect(readJson(`{ title: 'It {works', // why not\n "tasks": [1, 2,], }`)).toEqual({
    title: 'It {works',
    tasks: [1, 2],
  })
})

test('fair shares stay within the total, and nobody is cut while another has more', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(9000)), fc.nat(20_000), (wants, total) => {
      const shares = fairShares(wants, total)
      const sum = (list: number[]) => list.reduce((a, b) => a + b, 0)
      expect(sum(shares)).toBeLessThanOrEqual(total)
      for (const [at, share] of shares.entries()) {
        expect(share).toBeLessThanOrEqual(wants[at]!)
        if (share < wants[at]!) expect(Math.max(...shares) - share).toBeLessThanOrEqual(1)
      }
    }),
    options,
  )
})
