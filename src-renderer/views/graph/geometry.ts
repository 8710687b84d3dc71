import { type Layout, type Line, NODE, type Point } from './layout.ts'
import type { Structure } from './structure.ts'

export interface Area {
  left: number
  top: number
  right: number
  bottom: number
}

export function placesIn({ places }: Layout, area: Area): [string, Point][] {
  return [...places].filter(
    ([, { x, y }]) => x < area.right && x + NODE.width > area.left && y < area.bottom && y + NODE.height > area.top,
  )
}

/** Leaves out lines that only cross the area from top to bottom: in a wide fan there are thousands. */
export function linesIn({ lines }: Layout, area: Area): Line[] {
  return lines.filter(
    ({ points }) =>
      points.some(({ x }) => x > area.left) &&
      points.some(({ x }) => x < area.right) &&
      points.some(({ y }) => y > area.top && y < area.bottom),
  )
}

/** SVG path data that runs level and changes height in S-curves. */
export function linePath({ points }: Line): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1]
      if (!last) return `M${x} ${y}`
      const middle = (last.x + x) / 2
      return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`
    })
    .join('')
}

const DIRECTIONS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'] as const
type Direction = (typeof DIRECTIONS)[number]

export function isDirection(key: string): key is Direction {
  return DIRECTIONS.some((direction) => direction === key)
}

/** The nearest task that way. Left and right follow a dependency; up and down stay in the column. */
export function neighbour(structure: Structure, { places }: Layout, key: string, way: Direction): string | undefined {
  const from = places.get(key)
  if (!from) return undefined
  const linked = new Set((way === 'ArrowLeft' ? structure.parents : structure.children).get(key))
  const liesThatWay = ([other, { x, y }]: [string, Point]): boolean =>
    way === 'ArrowLeft' || way === 'ArrowRight'
      ? linked.has(other)
      : Math.abs(x - from.x) < NODE.width && (way === 'ArrowUp' ? y < from.y : y > from.y)
  const distance = ([, { x, y }]: [string, Point]): number => Math.hypot(x - from.x, y - from.y)
  return [...places].filter(liesThatWay).toSorted((a, b) => distance(a) - distance(b))[0]?.[0]
}
