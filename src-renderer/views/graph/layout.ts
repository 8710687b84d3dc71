import type { ELK, ElkNode } from 'elkjs/lib/elk-api.js'
import { depths, type Structure } from './structure.ts'

export const NODE = { width: 224, height: 84 }
const GAP = { column: 48, row: 16 }

/**
 * ELK's time grows faster than the number of tasks and column crossings. Up to this many it answers well within a second;
 * beyond, no screen shows enough of the graph for its tidier lines to be seen.
 */
const ELK_LIMIT = 800

/** Up to this many tasks, straight lines are worth the gaps that they leave in the columns. */
const AIRY_LIMIT = 40

export interface Point {
  x: number
  y: number
}

export interface Line {
  from: string
  to: string
  points: Point[]
}

export interface Layout {
  /** The top left corner of each task. */
  places: Map<string, Point>
  lines: Line[]
  width: number
  height: number
}

export async function layOut(structure: Structure, elk: () => Pick<ELK, 'layout'>): Promise<Layout> {
  const depth = depths(structure)
  const links = structure.keys.flatMap((to) => (structure.parents.get(to) ?? []).map((from) => ({ from, to })))
  const crossings = links.reduce((sum, { from, to }) => sum + (depth.get(to) ?? 0) - (depth.get(from) ?? 0), 0)
  const { places, bends } =
    structure.keys.length + crossings <= ELK_LIMIT
      ? await byElk(structure, links, elk())
      : { places: inColumns(structure, depth), bends: [] }

  const side = (key: string, offset: number): Point => {
    const { x, y } = places.get(key) ?? { x: 0, y: 0 }
    return { x: x + offset, y: y + NODE.height / 2 }
  }
  const lines = links.map(({ from, to }, index) => ({
    from,
    to,
    points: [side(from, NODE.width), ...(bends[index] ?? []), side(to, 0)],
  }))
  const extent = (axis: keyof Point): number => [...places.values()].reduce((most, at) => Math.max(most, at[axis]), 0)
  return { places, lines, width: extent('x') + NODE.width, height: extent('y') + NODE.height }
}

async function byElk(
  { keys }: Structure,
  links: { from: string; to: string }[],
  elk: Pick<ELK, 'layout'>,
): Promise<{ places: Map<string, Point>; bends: Point[][] }> {
  // A task's key is free text, and could equal the id of the root or of an edge.
  const id = (key: string): string => `task ${key}`
  const graph: ElkNode = {
    id: 'root',
    layoutOptions: {
      'elk.algorithm': 'layered',
      'elk.direction': 'RIGHT',
      'elk.edgeRouting': 'POLYLINE',
      'elk.padding': '[top=0,left=0,bottom=0,right=0]',
      'elk.separateConnectedComponents': 'false',
      'elk.spacing.nodeNode': `${GAP.row}`,
      'elk.spacing.edgeNode': `${GAP.row}`,
      'elk.layered.spacing.nodeNodeBetweenLayers': `${GAP.column}`,
      'elk.layered.spacing.edgeNodeBetweenLayers': `${GAP.column}`,
      'elk.layered.spacing.edgeEdgeBetweenLayers': '0',
      'elk.layered.mergeEdges': 'true',
      'elk.layered.layering.strategy': 'LONGEST_PATH_SOURCE',
      'elk.layered.nodePlacement.strategy': keys.length <= AIRY_LIMIT ? 'BRANDES_KOEPF' : 'SIMPLE',
      'elk.layered.nodePlacement.bk.fixedAlignment': 'BALANCED',
      'elk.layered.considerModelOrder.strategy': 'NODES_AND_EDGES',
    },
    children: keys.map((key) => ({ id: id(key), ...NODE })),
    edges: links.map(({ from, to }, index) => ({ id: `${index}`, sources: [id(from)], targets: [id(to)] })),
  }
  const { children = [], edges = [] } = await elk.layout(graph)
  return {
    places: new Map(keys.map((key, index) => [key, { x: children[index]?.x ?? 0, y: children[index]?.y ?? 0 }])),
    bends: edges.map((edge) => edge.sections?.[0]?.bendPoints ?? []),
  }
}

/** One pass from the left, which puts each task near the tasks that it follows. */
function inColumns({ keys, parents }: Structure, depth: Map<string, number>): Map<string, Point> {
  const places = new Map<string, Point>()
  const middle = (key: string): number => {
    const others = parents.get(key) ?? []
    return others.reduce((sum, other) => sum + (places.get(other)?.y ?? 0), 0) / Math.max(others.length, 1)
  }
  const columns: string[][] = []
  for (const key of keys) (columns[depth.get(key) ?? 0] ??= []).push(key)
  for (const [column, members] of columns.entries()) {
    const ordered = members.map((key) => ({ key, y: middle(key) })).toSorted((a, b) => a.y - b.y)
    for (const [row, { key }] of ordered.entries()) {
      places.set(key, { x: column * (NODE.width + GAP.column), y: row * (NODE.height + GAP.row) })
    }
  }
  return places
}
