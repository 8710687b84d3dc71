import { clip, oneLine } from '../../contract/format.ts'
import { activeAgents, agentRow } from '../../crews/agents.ts'
import type { Store } from '../../store/store.ts'
import { type Desk, openTurn, type Turn } from '../chats/turns.ts'
import type { HandoffRow } from '../tables.ts'
import { describeAgent } from './colleagues.ts'
import { openHandoffs, recentHandoffs } from './handoffs.ts'

// How handoffs read to a model.

const LISTED = 20

function headline(store: Store, { id, senderId, recipientId, status }: HandoffRow): string {
  return `Handoff ${id} from ${agentRow(store, senderId).name} to ${agentRow(store, recipientId).name}: ${status}.`
}

/** Its status, and its result from `offset` in at most `room` characters. */
export function reportHandoff(store: Store, handoff: HandoffRow, room: number, offset = 0): string {
  const { id, result } = handoff
  if (result === null) return headline(store, handoff)
  const end = offset + room
  const cut =
    end < result.length
      ? `\n[Cut at ${end} of ${result.length} characters. For the rest, use status with handoffId ${id} and offset ${end}.]`
      : ''
  return `${headline(store, handoff)}\n\n${result.slice(offset, end).toWellFormed()}${cut}`
}

export function reportTeam(desk: Desk, { projectId, chatId }: Turn): string {
  const { store } = desk
  const assigned = new Set(openHandoffs(store, projectId).map(({ recipientId }) => recipientId))
  const state = (id: string): string =>
    id === chatId ? 'you' : assigned.has(id) || openTurn(desk, id) ? 'busy' : 'free'
  const team = activeAgents(store, projectId).map((agent) => `- ${describeAgent(agent)}: ${state(agent.id)}`)
  const handoffs = recentHandoffs(store, projectId, LISTED)
    .rows.slice(-LISTED)
    .map((handoff) => `- ${headline(store, handoff)} Task: ${clip(oneLine(handoff.task), 100)}`)
  return `Team:\n${team.join('\n')}\n\nLatest handoffs:\n${handoffs.join('\n') || 'None yet.'}`
}
