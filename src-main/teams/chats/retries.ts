import { MusterError } from '../../contract/errors.ts'
import { owedTo } from '../handoffs/handoffs.ts'
import type { MessageRow } from '../tables.ts'
import { dropCutReply } from './cut-replies.ts'
import { findMessage, postMessage } from './inbox.ts'
import { type Desk, isUnfinished, lastTurn, type Turn } from './turns.ts'

/**
 * The last turn, if it has ended and was work for the user. A handoff is retried as a handoff.
 * One that was cut off needs no message, since it is picked up and not asked again.
 */
export function turnToRetry(desk: Desk, chatId: string): { turn: Turn; message?: MessageRow } | undefined {
  const turn = lastTurn(desk, chatId)
  if (!turn || isUnfinished(turn) || turn.handoffId !== null) return undefined
  if (turn.status === 'interrupted') return { turn }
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
  if (!last.message) return resumeTurn(desk, last.turn)
  const { text, attachments } = last.message
  postMessage(desk, { chatId, text, attachments, again: 1 })
}
