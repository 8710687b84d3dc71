import type { Area } from './geometry.ts'
import { type Layout, NODE, type Point } from './layout.ts'

export interface Viewport extends Point {
  zoom: number
}

export interface Size {
  width: number
  height: number
}

const MARGIN = 24
const BUTTONS = 48
const READABLE_ZOOM = 0.75
/** The drawn area grows in steps of this size, so that panning rarely draws anything anew. */
const TILE = 400

export function fittingZoom(layout: Layout, { width, height }: Size): number {
  return Math.min(1, (width - 2 * MARGIN) / layout.width, (height - 2 * MARGIN) / layout.height)
}

/** The whole graph where it stays readable, and otherwise as much as fits around `focus`. */
export function openingViewport(layout: Layout, size: Size, focus: Point): Viewport {
  const zoom = Math.max(READABLE_ZOOM, fittingZoom(layout, size))
  function offset(room: number, extent: number, middle: number): number {
    const spare = room - extent * zoom
    if (spare >= 2 * MARGIN - 1) return spare / 2
    return Math.max(spare - MARGIN, Math.min(MARGIN, room / 2 - middle * zoom))
  }
  return {
    zoom,
    x: Math.round(offset(size.width, layout.width, focus.x + NODE.width / 2)),
    y: Math.round(offset(size.height, layout.height, focus.y + NODE.height / 2)),
  }
}

/** The smallest move that shows the whole task at `place`, clear of the buttons that float above and below. */
export function revealing(viewport: Viewport, size: Size, place: Point): Viewport {
  const zoom = Math.min(viewport.zoom, (size.width - 2 * MARGIN) / NODE.width)
  function offset(now: number, room: number, start: number, length: number, covered: number): number {
    const [least, most] = [covered - start * zoom, room - covered - (start + length) * zoom]
    const spare = Math.min(MARGIN, (most - least) / 2)
    if (now < least) return least + spare
    return now > most ? most - spare : now
  }
  return {
    zoom,
    x: offset(viewport.x, size.width, place.x, NODE.width, 0),
    y: offset(viewport.y, size.height, place.y, NODE.height, BUTTONS),
  }
}

export function drawnArea({ x, y, zoom }: Viewport, { width, height }: Size): Area {
  const tile = TILE * 2 ** Math.max(0, Math.floor(-Math.log2(zoom)))
  return {
    left: Math.floor(-x / zoom / tile) * tile,
    top: Math.floor(-y / zoom / tile) * tile,
    right: Math.ceil((width - x) / zoom / tile) * tile,
    bottom: Math.ceil((height - y) / zoom / tile) * tile,
  }
}
