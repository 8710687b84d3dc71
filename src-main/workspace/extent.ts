import { clip, count } from '../contract/format.ts'
import type { DocumentText, Part } from '../documents/types.ts'

/** From the first position up to the second, counted from 0. */
export type Stretch = [from: number, to: number]

/** Some stretches of a whole that has `size` characters, pages or results. They are in order and do not touch. */
export interface Share {
  stretches: Stretch[]
  size: number
}

/** How much of a source a job was shown. */
export interface Extent {
  shown?: Share
  /** The pages, slides or sheets that it was shown any of. */
  parts?: Share & { kind: string }
  /** What the file's reader warned of, such as a page that is a scan. */
  cautions?: string[]
  searched?: boolean
  /** SQL was run over it. */
  queried?: boolean
  /** It was shown as pictures: these pages or slides, or with none, pictures that are on no page. */
  seen?: number[]
  /** A shell command had it, and nothing tells how much that read. */
  byCommand?: boolean
}

const RANGES_NAMED = 6

export function extentOf({ text, parts }: DocumentText, [from, to]: Stretch = [0, text.length]): Extent {
  const first = parts.findLastIndex(({ start }) => start <= from)
  const touched: Stretch = [Math.max(first, 0), parts.findLastIndex(({ start }) => start < to) + 1]
  return {
    shown: { stretches: [[from, to]], size: text.length },
    parts: parts[0] && { kind: parts[0].kind, stretches: [touched], size: parts.length },
    cautions: cautionsOf(parts),
  }
}

export function cautionsOf(parts: Part[]): string[] {
  const say = (some: Part[], ofOne: string, ofMany: string): string[] => {
    const names = clip(some.map(({ name }) => name).join(', '), 60)
    if (!some[0]) return []
    return [some.length === 1 ? `${some[0].kind} ${names} ${ofOne}` : `${some[0].kind}s ${names} ${ofMany}`]
  }
  const [scans, unreadable] = [parts.filter((part) => part.recognised), parts.filter((part) => part.unreadable)]
  return [...say(scans, 'is a scan', 'are scans'), ...say(unreadable, 'could not be read', 'could not be read')]
}

export function joinStretches(stretches: Stretch[]): Stretch[] {
  const joined: Stretch[] = []
  for (const [from, to] of stretches.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1)
    if (last && from <= last[1]) last[1] = Math.max(last[1], to)
    else joined.push([from, to])
  }
  return joined
}

/** Where the sizes differ the source has changed between the reads, and only the later one counts. */
function joinShares<Kind extends Share>(earlier: Kind | undefined, later: Kind | undefined): Kind | undefined {
  if (!earlier || earlier.size !== later?.size) return later ?? earlier
  return { ...later, stretches: joinStretches([...earlier.stretches, ...later.stretches]) }
}

export function joinExtents(earlier: Extent, later: Extent): Extent {
  return {
    ...earlier,
    ...later,
    shown: joinShares(earlier.shown, later.shown),
    parts: joinShares(earlier.parts, later.parts),
    seen: earlier.seen && later.seen ? [...new Set([...earlier.seen, ...later.seen])] : (later.seen ?? earlier.seen),
  }
}

export const amountOf = ({ stretches }: Share): number => stretches.reduce((sum, [from, to]) => sum + to - from, 0)

const isAll = (share: Share): boolean => amountOf(share) >= share.size

/** "pages 1-8 of 80", "12% of its text, searched" or "all 9 pages; page 6 is a scan". */
export function describeExtent(extent: Extent): { text: string; whole: boolean } {
  const { shown, parts, cautions = [], searched, queried, byCommand, seen } = extent
  const all = shown !== undefined && isAll(shown)
  const ways = all
    ? [parts && parts.size > 1 ? `all ${count(parts.size, parts.kind)}` : 'all of it']
    : [
        shown && describePart(shown, parts),
        searched && 'searched',
        queried && 'queried',
        byCommand && 'given to a command',
      ]
  return {
    text: [[...ways, seen && 'looked at'].filter(Boolean).join(', '), ...cautions].join('; '),
    whole: all && cautions.length === 0,
  }
}

function describePart(shown: Share, parts: Extent['parts']): string {
  // Sheets and attachments differ too much in size for their number to say how much was read.
  if (!parts || !['page', 'slide'].includes(parts.kind) || isAll(parts)) {
    return `${Math.floor((100 * amountOf(shown)) / shown.size) || 'under 1'}% of its text`
  }
  const { kind, stretches, size } = parts
  if (stretches.length > RANGES_NAMED) return `${amountOf(parts)} of ${count(size, kind)}`
  const ranges = stretches.map(([from, to]) => (to - from > 1 ? `${from + 1}-${to}` : to))
  return `${kind}${amountOf(parts) > 1 ? 's' : ''} ${ranges.join(', ')} of ${size}`
}
