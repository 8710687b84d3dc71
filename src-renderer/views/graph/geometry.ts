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

/** The lines with a corner in the area, or that pass it lengthwise. Those that only rush through from top to bottom say nothing. */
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

export type Direction = 'ArrowLeft' | 'ArrowRight' | 'ArrowUp' | 'ArrowDown'

/** Left and right follow a dependency, the most level one; up and down stay in the column. */
export function neighbour(structure: Structure, { places }: Layout, key: string, way: Direction): string | undefined {
  const from = places.get(key)
  if (!from) return undefined
  const candidates = {
    ArrowLeft: () => structure.parents.get(key) ?? [],
    ArrowRight: () => structure.children.get(key) ?? [],
    ArrowUp: () => inColumn((y) => y < from.y),
    ArrowDown: () => inColumn((y) => y > from.y),
  }[way]()
  function inColumn(accepts: (y: number) => boolean): string[] {
    return [...places].filter(([, at]) => Math.abs(at.x - (from?.x ?? 0)) < NODE.width && accepts(at.y)).map(([k]) => k)
  }
  const distance = (other: string): number => {
    const { x, y } = places.get(other) ?? { x: Infinity, y: Infinity }
    return Math.hypot(x - from.x, y - from.y)
  }
  return candidates.toSorted((a, b) => distance(a) - distance(b))[0]
}
