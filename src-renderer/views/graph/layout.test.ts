import Elk from 'elkjs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { linesIn, neighbour, placesIn } from './geometry.ts'
import { type Layout, layOut, NODE } from './layout.ts'
import { reach, toStructure } from './structure.ts'

const elk = new Elk()
const graph = (links: Record<string, string[]>) =>
  toStructure(Object.entries(links).map(([key, dependsOn]) => ({ key, dependsOn })))
const numbered = (size: number, parents: (index: number) => number[]) =>
  toStructure(Array.from({ length: size }, (_, i) => ({ key: `${i}`, dependsOn: parents(i).map(String) })).reverse())

function expectSound({ places, lines }: Layout, size: number) {
  expect(places.size).toBe(size)
  expect(lines.filter(({ from, to }) => places.get(from)!.x + NODE.width >= places.get(to)!.x)).toEqual([])
  const spots = [...places.values()]
  const overlaps = spots.filter((a, index) =>
    spots.some((b, other) => other < index && Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height),
  )
  expect(overlaps).toEqual([])
}

test('in any graph, dependencies run left to right and no tasks overlap', async () => {
  const picks = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 14 })
  await fc.assert(
    fc.asyncProperty(picks, async (picks) => {
      const structure = numbered(picks.length, (i) => (i ? [...new Set(picks[i]!.map((pick) => pick % i))] : []))
      expectSound(await layOut(structure, () => elk), picks.length)
    }),
    { seed: 1, numRuns: 30 },
  )
})

test.each<[string, (i: number) => number[]]>([
  ['chain', (i) => (i ? [i - 1] : [])],
  ['fan', (i) => (i ? [0] : [])],
  ['tangle', (i) => (i > 9 ? [i >> 1, i - 3] : [])],
])('a %s of 3,000 tasks is laid out without ELK', async (_, parents) => {
  expectSound(await layOut(numbered(3000, parents), () => expect.unreachable()), 3000)
})

const diamond = graph({ root: [], up: ['root'], down: ['root'], end: ['up', 'down'] })

test('a task reaches what it builds on and what follows it, but not its siblings', () => {
  expect(reach(diamond.parents, 'up')).toEqual(new Set(['up', 'root']))
  expect(reach(diamond.children, 'up')).toEqual(new Set(['up', 'end']))
})

test('arrows follow dependencies and columns', async () => {
  const layout = await layOut(diamond, () => elk)
  expect(neighbour(diamond, layout, 'up', 'ArrowDown')).toBe('down')
  expect(neighbour(diamond, layout, 'up', 'ArrowUp')).toBeUndefined()
  expect(neighbour(diamond, layout, 'down', 'ArrowRight')).toBe('end')
  expect(neighbour(diamond, layout, 'down', 'ArrowLeft')).toBe('root')
})

test('only what touches an area is drawn for it', async () => {
  const layout = await layOut(diamond, () => elk)
  const area = { left: 0, top: 0, right: NODE.width + 1, bottom: layout.height }
  expect(placesIn(layout, area).map(([key]) => key)).toEqual(['root'])
  expect(linesIn(layout, area).map(({ to }) => to)).toEqual(['up', 'down'])
})
