import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { descendants, inOrder, ranks } from './graph.ts'
import { fileNames } from './output-names.ts'

const options = { seed: 1, numRuns: 200 }
const acyclic = fc
  .array(fc.array(fc.nat(), { maxLength: 4 }), { minLength: 1, maxLength: 25 })
  .map((picks) =>
    picks.map((own, at) => ({ key: `t${at}`, dependsOn: at ? [...new Set(own.map((n) => `t${n % at}`))] : [] })),
  )
  .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }))

test('every task follows its dependencies and ranks below them', async () => {
  await fc.assert(
    fc.property(acyclic, (tasks) => {
      const order = inOrder(tasks).map(({ key }) => key)
      const rank = ranks(tasks)
      expect(order).toHaveLength(tasks.length)
      for (const { key, dependsOn } of tasks) {
        expect(rank.get(key) === 0).toBe(descendants(tasks, [key]).size === 0)
        for (const dependency of dependsOn) {
          expect(order.indexOf(dependency)).toBeLessThan(order.indexOf(key))
          expect(rank.get(dependency)).toBeGreaterThan(rank.get(key)!)
        }
      }
    }),
    options,
  )
})

test('a dependency on a descendant is refused with a cycle that really exists', async () => {
  await fc.assert(
    fc.property(acyclic, fc.nat(), (tasks, pick) => {
      const task = tasks[pick % tasks.length]!
      const later = [task.key, ...descendants(tasks, [task.key])].at(-1)!
      const cyclic = tasks.map((other) => (other === task ? { ...task, dependsOn: [...task.dependsOn, later] } : other))
      let cycle: string[] = []
      try {
        inOrder(cyclic)
      } catch (error) {
        cycle = /cycle: (.*)\./.exec((error as Error).message)![1]!.split(' → ')
      }
      expect(cycle.length).toBeGreaterThan(1)
      expect(cycle[0]).toBe(cycle.at(-1))
      cycle.slice(1).forEach((key, at) => expect(cyclic.find((t) => t.key === key)!.dependsOn).toContain(cycle[at]))
    }),
    options,
  )
})

test('a chain of 10,000 tasks needs no deep stack', () => {
  const chain = Array.from({ length: 10_000 }, (_, at) => ({ key: `${at}`, dependsOn: at ? [`${at - 1}`] : [] }))
  expect(ranks(chain).get('0')).toBe(9999)
  expect(descendants(chain, ['0']).size).toBe(9999)
})

test('file names never collide, and a title never makes a path', async () => {
  const title = fc.oneof(
    fc.constantFrom('Report', 'report', 'report 2', '../..', 'CON'),
    fc.string({ unit: 'grapheme' }),
  )
  const leaf = fc.record({ title, outputName: fc.constantFrom(null, 'report.md', 'Report.MD', 'report-2.md') })
  await fc.assert(
    fc.property(fc.array(leaf), (leaves) => {
      const names = [...fileNames(leaves.map((one, at) => ({ ...one, key: `${at}` }))).values()]
      expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(leaves.length)
      for (const name of names) expect(name).toMatch(/^(?!con\.)[^/\\.]+\.md$/i)
    }),
    options,
  )
})
