import type { Signal } from '../../contract/signals.ts'
import type { Chat, ChatOutcome, ChatState } from '../../contract/teams.ts'
import { chatRow, chatSettings } from '../../crews/chats.ts'
import { withPrice } from '../../store/prices.ts'
import { hasFailed, isOpen, nextAttempt, owedTo, toHandoff, treeOf } from '../handoffs/handoffs.ts'
import { messageRow } from './inbox.ts'
import { type Desk, isUnfinished, lastReply, lastTurn, toTurn } from './turns.ts'

/** `signals` are the project's open ones. */
export function toChat(desk: Desk, id: string, signals: Signal[]): Chat {
  const { agentId, title } = chatRow(desk.store, id)
  const { model, ...settings } = chatSettings(desk.store, id)
  return {
    id,
    agentId,
    title,
    ...settings,
    model: model && withPrice(desk.store, model),
    state: stateOf(desk, id, signals),
  }
}

function stateOf(desk: Desk, chatId: string, signals: Signal[]): ChatState {
  const turn = lastTurn(desk, chatId)
  if (turn?.status === 'running') return 'working'
  if (turn?.status === 'queued') return 'queued'
  if (turn?.status === 'waiting') return signals.some(({ jobId }) => jobId === turn.id) ? 'asking' : 'waiting'
  if (owedTo(desk.store, chatId).some(isOpen)) return 'waiting'
  return turn?.status === 'error' || turn?.status === 'interrupted' ? 'failed' : 'idle'
}

export function outcomeOf(desk: Desk, messageId: string): ChatOutcome {
  const { store, jobs } = desk
  const { jobId } = messageRow(store, messageId)
  const tree = treeOf(store, messageId)
  const handoffs = tree.map((handoff) => toHandoff(store, handoff))
  const woken = tree.flatMap(({ parentId, wokenJobId }) => (parentId === null ? (wokenJobId ?? []) : []))
  const turn = jobId === null ? undefined : toTurn(jobs.get(Math.max(jobId, ...woken)))

  if (!turn || isUnfinished(turn) || tree.some((handoff) => isOpen(handoff) || handoff.delivery === 'wake')) {
    return { status: 'unfinished', reply: null, error: null, handoffs }
  }
  if (turn.status !== 'completed') {
    return { status: turn.status === 'cancelled' ? 'cancelled' : 'error', reply: null, error: turn.error, handoffs }
  }
  const partial = tree.some((handoff) => hasFailed(handoff) && !nextAttempt(store, handoff.id))
  return { status: partial ? 'partial' : 'completed', reply: lastReply(store, turn.id), error: null, handoffs }
}
