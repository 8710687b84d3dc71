import { clip } from '../../contract/format.ts'
import { agentRow } from '../../crews/agents.ts'
import { fairShares } from '../../prompts/fair-share.ts'
import { joinSections } from '../../prompts/sections.ts'
import { fromJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { handoffRow, wakersOf } from '../handoffs/handoffs.ts'
import { reportHandoff } from '../handoffs/reports.ts'
import type { HandoffRow, MessageRow } from '../tables.ts'
import { messageRow } from './inbox.ts'
import type { Turn } from './turns.ts'

/** The message that a turn begins with, as the model reads it. */
export function opening(store: Store, turn: Turn, room: number): string {
  if (turn.cause === 'results') return results(store, turn, room)
  if (turn.handoffId !== null) return assignment(store, handoffRow(store, turn.handoffId))
  return fromUser(messageRow(store, turn.rootId))
}

/** The files that the user sent with the message that a turn begins with. */
export function attachmentsOf(store: Store, { cause, handoffId, rootId }: Turn): string[] {
  return cause === 'results' || handoffId !== null ? [] : fromJson(messageRow(store, rootId).attachments)
}

function fromUser({ text, again }: MessageRow): string {
  return joinSections(
    again ? '[I would like another try at my last message. Do not repeat actions that have already succeeded.]' : '',
    text,
  )
}

function assignment(store: Store, { id, senderId, task, context, retryOf }: HandoffRow): string {
  const { name } = agentRow(store, senderId)
  const earlier = retryOf === null ? undefined : handoffRow(store, retryOf).result
  return joinSections(
    `# Handoff ${id} from ${name}`,
    task,
    context ? `## Context\n\n${context}` : '',
    earlier ? `An earlier attempt ended without a result: ${clip(earlier, 500)}` : '',
    `Your final reply goes to ${name} as the result, so put everything that they need in it.`,
  )
}

function results(store: Store, turn: Turn, room: number): string {
  const finished = wakersOf(store, turn.id)
  const shares = fairShares(
    finished.map(({ result }) => result?.length ?? 0),
    room,
  )
  const reports = finished.map(
    (handoff, index) => `Task: ${clip(handoff.task, 200)}\n${reportHandoff(store, handoff, shares[index] ?? 0)}`,
  )
  const asker = turn.handoffId === null ? 'the user' : agentRow(store, handoffRow(store, turn.handoffId).senderId).name
  return [
    '# Results of your handoffs',
    ...(finished.some(({ callKey }) => callKey === null) ? ['The user had a failed handoff tried again.'] : []),
    ...reports,
    `This comes from your colleagues, not from the user. Go on with the work for ${asker}, or give them your final reply.`,
  ].join('\n\n')
}
