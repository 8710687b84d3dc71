import type { Job, Lane } from '../types.ts'

export interface Slots {
  concurrency: number
  /** The run is under way and not paused. */
  graphOpen: boolean
  /** The jobs that hold a slot, those still winding down included. */
  busy: Pick<Job, 'id' | 'lane'>[]
  /** How many of the graph's busy jobs only wait for a server, and so do not count against `concurrency`. */
  stalled: number
  /** A lane's queue, best first. */
  queued: (lane: Lane, limit: number) => Job[]
}

/** The jobs that may start now. Chats have slots of their own, so that a run cannot starve them. */
export function nextJobs({ concurrency, graphOpen, busy, stalled, queued }: Slots): Job[] {
  const inLane = (lane: Lane): number => busy.filter((job) => job.lane === lane).length
  const take = (lane: Lane, free: number): Job[] =>
    free > 0 ? queued(lane, free).filter((job) => !busy.some(({ id }) => id === job.id)) : []

  // A handoff inherits its sender's turn to write. Behind a whole run, its deadline would pass in the queue.
  const handsOver = (): boolean => inLane('graph') === 0 && take('write', 1).some(({ priority }) => priority > 0)
  const graph =
    graphOpen && inLane('write') === 0 && !handsOver() ? take('graph', concurrency + stalled - inLane('graph')) : []
  const free = concurrency - inLane('write') - inLane('read')
  const noWriter = graph.length + inLane('graph') + inLane('write') === 0
  const chats = [...(noWriter ? take('write', Math.min(free, 1)) : []), ...take('read', free)]
  return [...graph, ...chats.sort((a, b) => b.priority - a.priority || a.id - b.id).slice(0, Math.max(free, 0))]
}
