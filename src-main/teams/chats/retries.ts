import { sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import type { EarlierAttempt } from '../../jobs/loop/repeats.ts'
import type { JobTables } from '../../jobs/tables.ts'
import { queryBuilder } from '../../store/query.ts'
import { ancestry, hasFailed, owedTo, wakersOf } from '../handoffs/handoffs.ts'
import type { MessageRow, TeamTables } from '../tables.ts'
import { dropCutReply } from './cut-replies.ts'
import { findMessage, postMessage, wakeWithResults } from './inbox.ts'
import { rightsNow } from './rights.ts'
import { type Desk, isUnfinished, lastTurn, toTurn, type Turn } from './turns.ts'

const db = queryBuilder<TeamTables & JobTables>()

/**
 * The last turn, if it has ended and was work for the user. A handoff is retried as a handoff. With `message`, the retry
 * answers that message anew. Without it, the turn was cut off or failed on results that its handoffs need not make again.
 */
export function turnToRetry(desk: Desk, chatId: string): { turn: Turn; message?: MessageRow } | undefined {
  const turn = lastTurn(desk, chatId)
  if (!turn || isUnfinished(turn) || turn.handoffId !== null) return undefined
  if (turn.status === 'interrupted' || (turn.cause === 'results' && turn.status === 'error')) return { turn }
  const message = findMessage(desk.store, turn.rootId)
  const goesOn = turn.status === 'completed' && owedTo(desk.store, chatId).some(({ delivery }) => delivery === 'wake')
  return message && !goesOn ? { turn, message } : undefined
}

/** Picking up from the journal pays for no call twice. */
export function resumeTurn({ store, jobs }: Desk, turn: Turn): void {
  dropCutReply(store, turn.id)
  jobs.resume(turn.id)
}

export function retryChat(desk: Desk, chatId: string): void {
  const last = turnToRetry(desk, chatId)
  if (!last) throw new MusterError('conflict', 'This chat has no finished reply to try again.')
  const { turn, message } = last
  if (turn.status === 'interrupted') return resumeTurn(desk, turn)
  const rights = rightsNow(desk.store, chatId, message ?? turn)
  if (message) postMessage(desk, { chatId, text: message.text, attachments: message.attachments, again: 1, ...rights })
  else wakeWithResults(desk, chatId, wakersOf(desk.store, turn.id), { ...turn, ...rights })
}

/** The turns whose work this one may do again: all of an earlier try at its message, and what failed in this try. */
export function earlierAttempts({ store, jobs }: Desk, turn: Turn): EarlierAttempt[] {
  const message = findMessage(store, turn.rootId)
  const tries = message?.again
    ? store.all(
        db.selectFrom('messages').select('id').where('chatId', '=', message.chatId).where('text', '=', message.text),
      )
    : [{ id: turn.rootId }]
  const turns = db
    .selectFrom('jobs')
    .select('id')
    .where('projectId', '=', turn.projectId)
    .where('id', '<', turn.id)
    .where(
      sql`input ->> 'rootId'`,
      'in',
      tries.map(({ id }) => id),
    )
    .orderBy('id')
  const failed = (other: Turn): boolean =>
    (!isUnfinished(other) && other.status !== 'completed') || ancestry(store, other.handoffId).some(hasFailed)
  return store
    .all(turns)
    .map(({ id }) => toTurn(jobs.get(id)))
    .filter((other) => other.rootId !== turn.rootId || failed(other))
}
