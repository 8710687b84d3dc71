import { count } from '../../contract/format.ts'
import { directionsAfter } from '../../projects/directions.ts'
import { lateDirections } from '../../prompts/directions.ts'
import type { Conversation } from './conversation.ts'
import type { Stored } from './journal.ts'
import type { LoopServices } from './services.ts'

// A job of the graph has the user's directions in its opening. Those that come later are added to its journal, each
// once, because every such entry says how far the job has heard.

/** Call it before the opening is built, so that no direction falls between the two. */
export function heardSoFar({ store, job }: LoopServices): number | undefined {
  return job.lane === 'graph' ? (directionsAfter(store, job.projectId, 0).at(-1)?.at ?? 0) : undefined
}

/** A note to one task is not for the others, and a task has had the answers to its own questions already. */
function unheard({ store, job }: LoopServices, journal: Stored[]): ReturnType<typeof directionsAfter> {
  if (job.lane !== 'graph') return []
  const told = journal.findLast((entry): entry is Stored<'user'> => entry.role === 'user' && entry.heard !== undefined)
  return directionsAfter(store, job.projectId, told?.heard ?? job.startedAt ?? 0).filter(({ kind, taskKey }) =>
    kind === 'steer' ? taskKey === null || job.taskKey === null || taskKey === job.taskKey : taskKey !== job.taskKey,
  )
}

/** A note is worth another turn even after the last reply. Other directions only join a turn that is taken anyway. */
export function isSteered(services: LoopServices, journal: Stored[]): boolean {
  return unheard(services, journal).some(({ kind }) => kind === 'steer')
}

export function tellDirections(services: LoopServices, conversation: Conversation): void {
  const { journal } = conversation
  const last = journal.findLast((entry) => entry.role !== 'notes')
  // A reply that was cut off is finished first, since its next part must follow on directly.
  if (last?.role === 'user' && last.nudge === 'cut') return
  const directions = unheard(services, journal)
  if (directions.length === 0) return
  const text = lateDirections(directions, { hasReplied: last?.role === 'assistant', room: conversation.pageChars })
  services.write(() => {
    conversation.append({ role: 'user', nudge: 'steer', text, heard: directions.at(-1)?.at })
    conversation.trace({ type: 'think', text: `Read ${count(directions.length, 'note')} from you.`, detail: text })
  })
}
