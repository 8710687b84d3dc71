import { Hourglass } from 'lucide-react'
import type { ChatState, Handoff, HandoffStatus } from '../../../src-main/contract/teams.ts'
import { type State, STATES } from '../../ui/status.tsx'

export const CHAT_STATES: Record<ChatState, State | undefined> = {
  idle: undefined,
  queued: STATES.ready,
  working: { ...STATES.running, word: 'Working' },
  waiting: { word: 'Handed off', tone: 'run', icon: Hourglass },
  asking: STATES.signal,
  failed: STATES.failed,
}

const HANDOFF_STATES: Record<HandoffStatus, State> = {
  queued: STATES.ready,
  running: STATES.running,
  completed: STATES.done,
  error: STATES.failed,
  cancelled: STATES.cancelled,
}

export function handoffState({ status, deadline, finishedAt }: Handoff): State {
  return finishedAt === null && deadline === null ? STATES.signal : HANDOFF_STATES[status]
}
