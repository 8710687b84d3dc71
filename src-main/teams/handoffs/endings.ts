import type { HandoffStatus } from '../../contract/teams.ts'
import { advanceAtCommit } from '../chats/inbox.ts'
import { type Desk, lastTurn, openTurn } from '../chats/turns.ts'
import type { HandoffRow } from '../tables.ts'
import { childrenOf, handoffRow, isOpen, openHandoffs, owedTo, ownThread, patchHandoff } from './handoffs.ts'

type Ending = Exclude<HandoffStatus, 'queued' | 'running'>

/** Ends a handoff that is open, with its job and all below it. The sender gets the result if it is still owed. */
export function endHandoff(desk: Desk, id: string, status: Ending, result: string): void {
  const { store, jobs } = desk
  const handoff = handoffRow(store, id)
  if (!isOpen(handoff)) return
  const turn = lastTurn(desk, handoff.recipientId)
  patchHandoff(store, handoff, { status, result, lastJobId: turn?.id, finishedAt: Date.now() })
  advanceAtCommit(desk, handoff.senderId)
  if (status !== 'completed' && turn?.handoffId === id) jobs.stop(turn.id, status, result)
  for (const child of childrenOf(store, ownThread(handoff))) abandon(desk, child, 'The work above it had ended.')
}

/** Cancels a handoff whose sender no longer wants it, and so is never woken by it. */
export function abandon(desk: Desk, handoff: HandoffRow, reason: string): void {
  if (handoff.delivery !== null) patchHandoff(desk.store, handoff, { delivery: null })
  endHandoff(desk, handoff.id, 'cancelled', reason)
}

/** Stops a chat's turn, the handoff that its agent works on, and all that it has handed off. */
export function stopChat(desk: Desk, projectId: string, chatId: string, reason: string): void {
  const { store, jobs } = desk
  for (const handoff of owedTo(store, chatId)) abandon(desk, handoff, reason)
  for (const { id, recipientId } of openHandoffs(store, projectId)) {
    if (recipientId === chatId) endHandoff(desk, id, 'cancelled', reason)
  }
  const turn = openTurn(desk, chatId)
  if (turn) jobs.stop(turn.id, 'cancelled', reason)
}
