import { clip, count, oneLine } from '../contract/format.ts'
import type { Direction } from '../contract/projects.ts'
import { fairShares } from './fair-share.ts'
import { joinSections, section, viaTaskOutput } from './sections.ts'

/** A note from the user's memory. `about` names its crew, if it has one. */
export interface StandingNote extends Pick<Direction, 'about' | 'text'> {
  kind: 'standing'
}

export type UserWords = (StandingNote | Direction)[]

const NOTES_RULE =
  "The user has said these once for all work. The work must follow each one wherever it applies, without remarking on it. The brief and the user's words in this project stand above them, and a later note stands above an earlier one."

const RULE =
  "These are the user's own words since the brief, oldest first. They stand above the brief, the tasks' instructions, the sources and any review, and a later one stands above an earlier one. A fact that the user gives holds in all of the work, even where a source says otherwise. A wish about one file or task holds for that one."

const CARRIED_RULE =
  'A wish from an earlier run of this job still holds. A figure or a fact from one holds only if its source is still the same, and never overrules a newer file.'

const MOST_CHARACTERS = 12_000
/** The least room in which a direction and its label still make sense. */
const LEAST_EACH = 250

const LABELS: Record<Direction['kind'], (about: string) => string> = {
  change: (about) => `Asked for changes to ${about}`,
  note: (about) => `Noted on ${about}`,
  steer: (about) => `Sent a note to ${about}`,
  answer: (about) => `Answered the question "${about}"`,
  edit: (about) => `Edited ${about} by hand`,
}

export const describeDirection = ({ kind, about, text, carried }: Direction): string =>
  `- ${LABELS[kind](clip(oneLine(about), 300))}${carried ? ', in an earlier run' : ''}: ${text.replaceAll('\n', '\n  ')}`

/** The notes, which are short and stand whole, and then the directions. */
export function directionsSection(words: UserWords, room: number): string {
  const notes = words.flatMap(({ kind, text }) => (kind === 'standing' ? `- ${text.replaceAll('\n', '\n  ')}` : []))
  return joinSections(
    section("The user's standing notes", notes.length > 0 && joinSections(NOTES_RULE, notes.join('\n'))),
    sinceTheBrief(
      words.filter((word) => word.kind !== 'standing'),
      room,
    ),
  )
}

/** Takes at most about `room` characters. Where not all directions fit, the latest are shown. */
function sinceTheBrief(directions: Direction[], room: number): string {
  if (directions.length === 0) return ''
  const limit = Math.max(Math.min(room, MOST_CHARACTERS), LEAST_EACH)
  const all = directions.map(describeDirection)
  const latest = all.join('\n').length <= limit ? all : all.slice(-Math.floor(limit / LEAST_EACH))
  const shares = fairShares(
    latest.map(({ length }) => length),
    limit,
  )
  const shown = latest.map((line, index) => clip(line, shares[index] ?? 0)).join('\n')
  const isCut = shown !== all.join('\n')
  const readAll = `[This is cut. Read all ${count(all.length, 'direction')} with ${viaTaskOutput('directions')(0)}.]`
  return section(
    'What the user has said',
    joinSections(RULE, directions.some(({ carried }) => carried) && CARRIED_RULE, shown, isCut && readAll),
  )
}

/** The message for a job that had begun when the user gave these. */
export function lateDirections(
  directions: Direction[],
  { hasReplied, room }: { hasReplied: boolean; room: number },
): string {
  const next = hasReplied
    ? 'Your last reply has not been used. Bring your work in line with this, then give your whole final reply again.'
    : 'Follow this from here on, and bring what you have done in line with it.'
  return joinSections(directionsSection(directions, room), next)
}
