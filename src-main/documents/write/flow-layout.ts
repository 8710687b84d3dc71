import type { ELK, ElkNode } from 'elkjs/lib/elk.bundled.js'
import { mix } from '../../contract/color.ts'
import { measureText } from '../render/canvas.ts'
import { alongSpine } from './flow-spine.ts'
import type { Theme } from './look.ts'
import type { Flow, FlowNode } from './markdown/flow.ts'

export interface Point {
  x: number
  y: number
}

/** `x` and `y` are its top left corner. Its text is already broken into lines. */
export interface FlowBox extends Point {
  width: number
  height: number
  lines: string[]
  /** A label stands on an arrow. */
  shape: FlowNode['shape'] | 'label'
  tone?: FlowNode['tone']
}

/** In points. Arrows are drawn first, so that labels cover them. */
export interface FlowLayout {
  width: number
  height: number
  /** Smaller than was asked for, if the diagram had to shrink. */
  fontSize: number
  boxes: FlowBox[]
  arrows: { points: Point[]; dashed: boolean }[]
}

interface Room {
  width: number
  height: number
  font: string
  fontSize: number
}

/** Keeps a stroke at the edge inside the diagram. */
const MARGIN = 2
/** The width at which a box's text wraps, in ems: as it is best, and where room is short. */
const TEXT_WIDTHS = { right: [9, 5.5], down: [21, 10] } as const
let elk: ELK | undefined

/** Fits a diagram into the room: by narrower boxes, then by running the other way, and only then by shrinking. */
export async function layoutFlow(flow: Flow, room: Room): Promise<FlowLayout> {
  const fitted = async (direction: Flow['direction']): Promise<FlowLayout> => {
    const [wide, narrow] = TEXT_WIDTHS[direction]
    const first = fit(await arrange({ ...flow, direction }, room, wide * room.fontSize), room)
    if (first.fontSize > 0.95 * room.fontSize) return first
    return larger(first, fit(await arrange({ ...flow, direction }, room, narrow * room.fontSize), room))
  }
  const asked = await fitted(flow.direction)
  if (asked.fontSize > 0.8 * room.fontSize) return asked
  return larger(asked, await fitted(flow.direction === 'down' ? 'right' : 'down'))
}

/** Starts and ends are dark, steps are pale, and decisions are white. A tone comes before the shape. */
export function flowColors({ shape, tone }: FlowBox, theme: Theme): { fill: string; line?: string; text: string } {
  const toned = tone && theme.tones[tone === 'stop' ? 'caution' : 'tip']
  if (toned) return { fill: mix(toned, '#ffffff', 0.9), line: toned, text: toned }
  return {
    box: { fill: theme.tint, line: theme.heading, text: theme.ink },
    round: { fill: theme.heading, line: theme.heading, text: '#ffffff' },
    decision: { fill: '#ffffff', line: theme.heading, text: theme.ink },
    label: { fill: '#ffffff', text: theme.muted },
  }[shape]
}

export const isBold = ({ shape, tone }: FlowBox): boolean => shape === 'round' || shape === 'label' || !!tone

/** The steps in words, for those who cannot see the diagram. */
export function describeFlow({ nodes, edges }: Flow): string {
  const names = new Map(nodes.map(({ id, text }) => [id, text.replaceAll('\n', ' ')]))
  const steps = edges.map(({ from, to, label }) => `${names.get(from)} → ${label && `(${label}) `}${names.get(to)}`)
  return (steps.length > 0 ? steps : [...names.values()]).join('; ')
}

async function arrange({ direction, nodes, edges }: Flow, room: Room, textWidth: number): Promise<FlowLayout> {
  const em = room.fontSize
  const sized = (text: string, shape: FlowBox['shape'], tone?: FlowNode['tone']): FlowBox => {
    const ems = shape === 'label' ? 10 : shape === 'decision' || tone === 'stop' ? 13 : Infinity
    const lines = wrap(text, Math.min(textWidth, ems * em), room)
    const width = Math.max(...lines.map((line) => measureText(line, { font: room.font, size: em, bold: true })))
    const height = lines.length * em * 1.22
    const sizes = {
      label: { width: width + 0.4 * em, height },
      decision: { width: width * 1.55 + 2 * em, height: height * 1.7 + 2 * em },
      round: { width: width + 2.2 * em, height: height + 1.3 * em },
      box: { width: width + 1.5 * em, height: height + 1.3 * em },
    }
    return { x: 0, y: 0, lines, shape, tone, ...sizes[shape] }
  }
  const boxes = new Map(nodes.map(({ id, text, shape, tone }) => [id, sized(text, shape, tone)]))
  const labels = edges.map(({ label }) => (label ? sized(label, 'label') : undefined))
  const straight =
    direction === 'down' && alongSpine({ direction, nodes, edges }, boxes, labels, { em, margin: MARGIN })
  if (straight) return straight
  // Steps of one size look orderly.
  const steps = [...boxes.values()].filter(({ shape }) => shape !== 'decision')
  const side = direction === 'down' ? 'width' : 'height'
  const most = Math.max(...steps.map((box) => box[side]))
  for (const box of steps) box[side] = most
  elk ??= new (await import('elkjs/lib/elk.bundled.js')).default()
  const graph: ElkNode = await elk.layout({
    id: '',
    layoutOptions: {
      'elk.direction': direction.toUpperCase(),
      'elk.padding': `[top=${MARGIN},left=${MARGIN},bottom=${MARGIN},right=${MARGIN}]`,
      'elk.spacing.nodeNode': String(2 * em),
      'elk.spacing.edgeNode': String(1.2 * em),
      'elk.layered.spacing.nodeNodeBetweenLayers': String((labels.some(Boolean) ? 1.3 : 1.8) * em),
      'elk.layered.spacing.edgeNodeBetweenLayers': String(1.1 * em),
      'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
      'elk.layered.considerModelOrder.strategy': 'NODES_AND_EDGES',
      'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
    },
    children: Array.from(boxes, ([id, { width, height }]) => ({ id, width, height })),
    edges: edges.map(({ from, to, label }, index) => {
      const { width, height } = labels[index] ?? {}
      const layoutOptions = { 'elk.edgeLabels.inline': 'true' }
      return {
        id: ` ${index}`,
        sources: [from],
        targets: [to],
        labels: label ? [{ text: label, width, height, layoutOptions }] : [],
      }
    }),
  })
  for (const { id, x, y } of graph.children ?? []) Object.assign(boxes.get(id) ?? {}, { x, y })
  const arrows = edges.map(({ from, to, dashed }, index) => {
    const { sections: [route] = [], labels: [label] = [] } = graph.edges?.[index] ?? {}
    Object.assign(labels[index] ?? {}, { x: label?.x, y: label?.y })
    if (!route) return { points: [], dashed }
    const [start, end] = [touch(route.startPoint, boxes.get(from)), touch(route.endPoint, boxes.get(to))]
    return { points: [start, ...(route.bendPoints ?? []), end], dashed }
  })
  const all = [...boxes.values(), ...labels.filter((label) => label !== undefined)]
  return { width: graph.width ?? 1, height: graph.height ?? 1, fontSize: em, boxes: all, arrows }
}

/** Moves the end of an arrow from the rectangle around a diamond on to the diamond itself. */
function touch({ x, y }: Point, box: FlowBox | undefined): Point {
  if (box?.shape !== 'decision') return { x, y }
  const [across, down] = [(2 * (x - box.x)) / box.width - 1, (2 * (y - box.y)) / box.height - 1]
  return Math.abs(down) > Math.abs(across)
    ? { x, y: y - (Math.sign(down) * Math.abs(across) * box.height) / 2 }
    : { x: x - (Math.sign(across) * Math.abs(down) * box.width) / 2, y }
}

function wrap(text: string, width: number, { font, fontSize }: Room): string[] {
  return text.split('\n').flatMap((paragraph) => {
    const lines = ['']
    for (const word of paragraph.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}] ?|\S+ ?/gu) ?? []) {
      const line = lines.pop() ?? ''
      const fits = !line || measureText((line + word).trim(), { font, size: fontSize }) <= width
      lines.push(...(fits ? [line + word] : [line, word]))
    }
    return lines.map((line) => line.trim())
  })
}

const larger = (one: FlowLayout, other: FlowLayout): FlowLayout => (other.fontSize > one.fontSize ? other : one)

function fit({ width, height, fontSize, boxes, arrows }: FlowLayout, room: Room): FlowLayout {
  const scale = Math.min(1, room.width / width, room.height / height)
  const point = ({ x, y }: Point): Point => ({ x: x * scale, y: y * scale })
  return {
    width: width * scale,
    height: height * scale,
    fontSize: fontSize * scale,
    boxes: boxes.map((box) => ({ ...box, ...point(box), width: box.width * scale, height: box.height * scale })),
    arrows: arrows.map((arrow) => ({ ...arrow, points: arrow.points.map(point) })),
  }
}
