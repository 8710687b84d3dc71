import { agentRow } from '../../crews/agents.ts'
import { chatIds } from '../../crews/chats.ts'
import { advance } from './inbox.ts'
import { resumeTurn, turnToRetry } from './retries.ts'
import { type Desk, openTurn } from './turns.ts'

/**
 * After a quit or a crash, interrupts every turn that would start by itself. Each one that ends can set another
 * going, as when a sender hears that its handoff failed, so this goes on until none is left.
 */
export function haltChats(desk: Desk, projectId: string, reason: string): void {
  const moving = chatIds(desk.store, projectId).flatMap((chatId) => {
    advance(desk, chatId)
    const turn = openTurn(desk, chatId)
    return turn?.status === 'queued' ? turn : []
  })
  for (const { id } of moving) desk.jobs.stop(id, 'interrupted', reason)
  if (moving.length > 0) haltChats(desk, projectId, reason)
}

export function continueChats(desk: Desk, projectId: string): void {
  for (const chatId of chatIds(desk.store, projectId)) {
    const turn = turnToRetry(desk, chatId)?.turn
    if (turn?.agentId && agentRow(desk.store, turn.agentId).archived) continue
    if (turn?.status === 'interrupted') resumeTurn(desk, turn)
    else advance(desk, chatId, { asked: true })
  }
}
