import { joinText, type Stored } from '../journal.ts'

const OPENING_CHARS = 200
const OVERLAP = { least: 8, most: 2000 }

/** Whether `later` starts `earlier` over. An opening that recurs in `earlier` proves nothing. */
export function startsOver(earlier: string, later: string): boolean {
  const opening = earlier.trimStart().slice(0, OPENING_CHARS)
  return later.trimStart().startsWith(opening) && earlier.indexOf(opening) === earlier.lastIndexOf(opening)
}

/** Joins a text that was cut off with the reply that goes on with it, without the words that the reply repeats. */
export function joinContinued(earlier: string, later: string): string {
  if (startsOver(earlier, later)) return later
  const [end, start] = [earlier.trimEnd(), later.trimStart()]
  for (let length = Math.min(OVERLAP.most, start.length); length >= OVERLAP.least; length--) {
    const overlap = start.slice(0, length)
    if (!end.endsWith(overlap)) continue
    // In text that repeats itself anyway, a match is chance.
    const recent = end.slice(-3 * length)
    if (recent.indexOf(overlap) === recent.length - length) return end + start.slice(length)
  }
  return earlier + later
}

/** The journal as people read it: a reply that was continued stands once and whole, in the place of its last piece. */
export function withWholeReplies(journal: Stored[]): Stored[] {
  const whole: Stored[] = []
  let open: Stored<'assistant'> | undefined
  for (let entry of journal) {
    if (entry.role === 'assistant') {
      if (open) {
        whole.splice(whole.lastIndexOf(open), 1)
        const others = [...open.parts, ...entry.parts].filter(({ type }) => type !== 'text')
        const text = joinContinued(joinText(open.parts), joinText(entry.parts))
        entry = { ...entry, parts: [{ type: 'text', text }, ...others] }
      }
      // A piece that holds only thinking leaves the text open.
      open =
        entry.cut?.kept === 'text' || (open && entry.cut?.kept === 'nothing' && !entry.cut.call) ? entry : undefined
    }
    whole.push(entry)
  }
  return whole
}

export function lastWholeReply(journal: Stored[]): Stored<'assistant'> | undefined {
  return withWholeReplies(journal).findLast((entry) => entry.role === 'assistant')
}
