import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { NODE, type Point } from './layout.ts'
import { drawnArea, openingViewport, revealing, type Size, type Viewport } from './viewport.ts'

const size = fc.record({ width: fc.integer({ min: 300, max: 2000 }), height: fc.integer({ min: 300, max: 1200 }) })
const point = fc.record({ x: fc.nat(50_000), y: fc.nat(50_000) })

function shows({ x, y, zoom }: Viewport, { width, height }: Size, place: Point) {
  const [left, top] = [x + place.x * zoom, y + place.y * zoom]
  return left >= 0 && top >= 0 && left + NODE.width * zoom <= width && top + NODE.height * zoom <= height
}

test('a graph of any size opens with the task that matters in view, and drawn', async () => {
  await fc.assert(
    fc.property(size, point, point, (size, place, beyond) => {
      const extent = { width: place.x + NODE.width + beyond.x, height: place.y + NODE.height + beyond.y }
      const viewport = openingViewport({ places: new Map(), lines: [], ...extent }, size, place)
      const { left, top, right, bottom } = drawnArea(viewport, size)
      expect(shows(viewport, size, place)).toBe(true)
      expect(left <= place.x && place.x < right && top <= place.y && place.y < bottom).toBe(true)
    }),
    { seed: 1 },
  )
})

test('revealing a task brings all of it into view at any zoom, and moves nothing once it is', async () => {
  await fc.assert(
    fc.property(size, point, point, fc.constantFrom(0.5, 1, 1.5), (size, from, place, zoom) => {
      const viewport = revealing({ x: -from.x, y: -from.y, zoom }, size, place)
      expect(shows(viewport, size, place)).toBe(true)
      expect(revealing(viewport, size, place)).toEqual(viewport)
    }),
    { seed: 1 },
  )
})
