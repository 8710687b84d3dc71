// Most diagrams are a procedure: one main path, with a way out or back at some of its steps. A general layout lets that
// path drift sideways, so here it runs straight down and the other boxes stand beside the steps that lead to them.
import type { FlowBox, FlowLayout, Point } from './flow-layout.ts'
import type { Flow } from './markdown/flow.ts'

const middle = ({ y, height }: FlowBox): number => y + height / 2
const right = ({ x, width }: FlowBox): number => x + width

/** The longest way from the first box that meets no box twice. It does not end at a stop if it can help it. */
function mainPath({ nodes, edges }: Flow): string[] {
  const stops = new Set(nodes.flatMap(({ id, tone }) => (tone === 'stop' ? id : [])))
  const ways = new Map<string, string[]>()
  // A way that leads back is a detour, so it counts for less than one that reaches an end.
  const worth = (way: string[]): number =>
    way.length - (stops.has(way.at(-1) ?? '') ? 1.5 : 0) - (edges.some(({ from }) => from === way.at(-1)) ? 1.5 : 0)
  function wayFrom(id: string): string[] {
    const known = ways.get(id)
    if (known) return known
    ways.set(id, [])
    const onward = edges.filter(({ from }) => from === id).map(({ to }) => wayFrom(to))
    const [best = []] = onward.filter(({ length }) => length > 0).sort((a, b) => worth(b) - worth(a))
    ways.set(id, [id, ...best])
    return [id, ...best]
  }
  return wayFrom(nodes[0]?.id ?? '')
}

/** Undefined for a diagram that is no procedure, or whose arrows would cross. `labels` are in the order of the edges. */
export function alongSpine(
  flow: Flow,
  sizes: Map<string, FlowBox>,
  labelSizes: (FlowBox | undefined)[],
  { em, margin }: { em: number; margin: number },
): FlowLayout | undefined {
  const path = mainPath(flow)
  const boxes = structuredClone(sizes)
  const spine = path.flatMap((id) => boxes.get(id) ?? [])
  const edges = flow.edges.flatMap(({ from, to, dashed }, index) => {
    const [source, target] = [boxes.get(from), boxes.get(to)]
    if (!source || !target) return []
    const [start, end] = [spine.indexOf(source), spine.indexOf(target)]
    const kind = start === -1 ? 'back' : end === -1 ? 'out' : end === start + 1 ? 'down' : 'jump'
    return { source, target, start, end, kind, dashed, label: structuredClone(labelSizes[index]) }
  })
  const ofKind = (kind: string): typeof edges => edges.filter((edge) => edge.kind === kind)
  const sides = [...boxes.values()]
    .filter((box) => !spine.includes(box))
    .map((box) => ({
      box,
      rows: edges.filter(({ target }) => target === box).map(({ start }) => start),
      backs: edges.filter(({ source }) => source === box).map(({ end }) => end),
    }))
  const between = (rows: number[]): number[] => [...spine.keys()].slice(Math.min(...rows), Math.max(...rows) + 1)
  const isDistinct = (rows: number[]): boolean => new Set(rows).size === rows.length
  // Jumps to one step join in one line.
  const lanes = Array.from(
    Map.groupBy(ofKind('jump'), ({ end }) => end),
    ([end, jumps]) => [end, ...jumps.map(({ start }) => start)],
  )
  const isSimple =
    spine.length > 2 &&
    ofKind('down').length === spine.length - 1 &&
    isDistinct(lanes.flatMap(between)) &&
    ofKind('jump').every(({ start, end }) => start !== end) &&
    isDistinct(sides.flatMap(({ rows, backs }) => between([...rows, ...backs]))) &&
    sides.every(
      ({ rows, backs }) =>
        rows.length > 0 &&
        backs.length <= 1 &&
        ![...rows, ...backs].includes(-1) &&
        isDistinct(rows) &&
        !backs.some((row) => between(rows).includes(row)),
    )
  if (!isSimple) return undefined

  const widest = (some: (FlowBox | undefined)[]): number => Math.max(0, ...some.map((box) => box?.width ?? 0))
  const labelsOf = (kind: string): (FlowBox | undefined)[] => ofKind(kind).map(({ label }) => label)
  const left = margin + (lanes.length > 0 ? widest(labelsOf('jump')) + 2 * em : 0)
  const width = widest(spine)
  const centre = left + width / 2
  const side = { x: left + width + widest(labelsOf('out')) + 3 * em, width: widest(sides.map(({ box }) => box)) }
  let y = margin
  for (const [row, box] of spine.entries()) {
    if (box.shape !== 'decision') box.width = width
    const height = Math.max(box.height, sides.find(({ rows }) => rows.includes(row))?.box.height ?? 0)
    Object.assign(box, { x: centre - box.width / 2, y: y + (height - box.height) / 2 })
    y += height + 1.6 * em + (ofKind('down').find(({ start }) => start === row)?.label?.height ?? 0) * 0.6
  }
  // A box that several steps lead to is as tall as they are together, so each arrow is straight.
  for (const { box, rows } of sides) {
    const levels = spine.filter((_, row) => rows.includes(row)).map(middle)
    const top = Math.min(...levels)
    Object.assign(box, side, { y: top - box.height / 2, height: box.height + Math.max(...levels) - top })
  }

  const arrows = edges.map(({ source, target, kind, label, dashed }) => {
    const [from, to, beside] = [middle(source), middle(target), side.x + side.width / 2]
    const foot = source.y + source.height
    const above = from - 2 - (label?.height ?? 0) / 2
    // prettier-ignore
    const [route, place]: [number[][], number[]] =
      kind === 'down' ? [[[centre, foot], [centre, target.y]], [centre + 0.5 * em + widest([label]) / 2, (foot + target.y) / 2]]
      : kind === 'out' ? [[[right(source), from], [side.x, from]], [(left + width + side.x) / 2 - 2, above]]
      : kind === 'back' ? [[[beside, to < from ? source.y : foot], [beside, to], [right(target), to]], [(beside + left + width) / 2, to]]
      : [[[source.x, from], [margin, from], [margin, to], [target.x, to]], [(margin + source.x) / 2, above]]
    const point = ([x = 0, y = 0]: number[]): Point => ({ x, y })
    if (label) Object.assign(label, { x: point(place).x - label.width / 2, y: point(place).y - label.height / 2 })
    return { points: route.map(point), dashed }
  })
  const all = [...boxes.values(), ...edges.flatMap(({ label }) => label ?? [])]
  const height = Math.max(...all.map((box) => box.y + box.height)) + margin
  return { width: Math.max(...all.map(right)) + margin, height, fontSize: em, boxes: all, arrows }
}
