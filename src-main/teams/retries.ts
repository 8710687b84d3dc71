import { MusterError } from '../contract/errors.ts'
import { owedTo } from './handoffs.ts'
import { findMessage, postMessage } from './inbox.ts'
import type { MessageRow } from './tables.ts'
import { type Desk, isUnfinished, lastTurn, type Turn } from './turns.ts'

/** The last turn, if it has ended and served a message of the user's. A handoff is retried as a handoff. */
export function turnToRetry(desk: Desk, chatId: string): { turn: Turn; message: MessageRow } | undefined {
  const turn = lastTurn(desk, chatId)
  if (!turn || isUnfinished(turn) || turn.handoffId !== null) return undefined
  const message = findMessage(desk.store, turn.rootId)
  const goesOn = turn.status === 'completed' && owedTo(desk.store, chatId).some(({ delivery }) => delivery === 'wake')
  return message && !goesOn ? { turn, message } : undefined
}

export function retryChat(desk: Desk, chatId: string): void {
  const last = turnToRetry(desk, chatId)
  if (!last) throw new MusterError('conflict', 'This chat has no finished reply to try again.')
  const { text, attachments } = last.message
  // Picking up from the journal pays for no call twice.
  if (last.turn.status === 'interrupted') desk.jobs.resume(last.turn.id)
  else postMessage(desk, { chatId, text, attachments, again: 1 })
}
