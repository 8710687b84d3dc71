import { chatRow } from '../../crews/chats.ts'
import { lastWholeReply } from '../../jobs/loop/cuts/continuation.ts'
import { readJournal, textOf } from '../../jobs/loop/journal.ts'
import { UNFINISHED } from '../../jobs/queue/queue.ts'
import type { JobTables } from '../../jobs/tables.ts'
import type { Job, JobFields, Jobs } from '../../jobs/types.ts'
import type { Core } from '../../store/core.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { Rights } from './rights.ts'

export const TURN = 'chat'

export interface Desk extends Pick<Core, 'store' | 'lifecycle'> {
  jobs: Jobs
}

/**
 * One agent's work on one thing: the user's message (`handoffId` is null) or a handoff. It spans the first turn and
 * those that results wake, so the limits cannot be escaped by ending a turn.
 */
export interface Thread {
  rootId: string
  handoffId: string | null
}

export interface TurnInput extends Thread, Rights {
  cause: 'message' | 'assignment' | 'results'
}

declare module '../../jobs/types.ts' {
  interface JobInputs {
    chat: TurnInput
  }
}

/** A job in a chat. */
export type Turn = Omit<JobFields, 'chatId'> & TurnInput & { chatId: string }

const db = queryBuilder<JobTables>()
const lastOfChat = prepare((p: { chatId: string }) =>
  db.selectFrom('jobs').select('id').where('chatId', '=', p.chatId).orderBy('id', 'desc').limit(1),
)

export function toTurn(job: Job): Turn {
  if (job.kind !== TURN) throw new Error(`Job ${job.id} is no turn in a chat.`)
  return { ...job, ...job.input, chatId: job.chatId ?? '' }
}

export const isUnfinished = (turn: Turn): boolean => UNFINISHED.includes(turn.status)

export function lastTurn({ store, jobs }: Desk, chatId: string): Turn | undefined {
  const row = store.get(lastOfChat({ chatId }))
  return row && toTurn(jobs.get(row.id))
}

/** A chat has at most one unfinished turn, which is always its last turn. */
export function openTurn(desk: Desk, chatId: string): Turn | undefined {
  const turn = lastTurn(desk, chatId)
  return turn && isUnfinished(turn) ? turn : undefined
}

export function queueTurn(desk: Desk, chatId: string, input: TurnInput, parentId?: number): number {
  const { store, jobs } = desk
  const { projectId, agentId } = chatRow(store, chatId)
  announce(store, { projectId, chatId })
  return jobs.queue({
    projectId,
    kind: TURN,
    lane: input.mode === 'agent' ? 'write' : 'read',
    // Work that has begun goes ahead of new messages, and a child ahead of its parent's next turn.
    priority: { message: 0, results: 1, assignment: 2 }[input.cause],
    agentId,
    chatId,
    parentId,
    input,
  })
}

export function announce(store: Store, { projectId, chatId }: Pick<Turn, 'projectId' | 'chatId'>): void {
  store.changed('chat', projectId, chatId)
  store.changed('chats', projectId)
}

export function lastReply(store: Store, jobId: number): string {
  return textOf(lastWholeReply(readJournal(store, jobId))?.parts ?? [])
}
