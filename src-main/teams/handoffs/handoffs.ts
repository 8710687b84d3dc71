import { sql, type Updateable } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import { type Handoff, HANDOFF_LIMITS } from '../../contract/teams.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { announce, type Thread } from '../chats/turns.ts'
import type { HandoffRow, TeamTables } from '../tables.ts'

const db = queryBuilder<TeamTables>()
const handoffs = db
  .selectFrom('handoffs')
  .selectAll()
  .orderBy(sql`rowid`)
const byId = prepare((p: { id: string }) => handoffs.where('id', '=', p.id))
const byCall = prepare((p: { callKey: string }) => handoffs.where('callKey', '=', p.callKey))
const byRoot = prepare((p: { rootId: string }) => handoffs.where('rootId', '=', p.rootId))
const byWoken = prepare((p: { jobId: number }) => handoffs.where('wokenJobId', '=', p.jobId))
const bySenderJob = prepare((p: { senderId: string; jobId: number }) =>
  handoffs.where('senderId', '=', p.senderId).where('senderJobId', '=', p.jobId),
)
const byRetryOf = prepare((p: { id: string }) => handoffs.where('retryOf', '=', p.id))
const openIn = prepare((p: { projectId: string }) =>
  handoffs.where('projectId', '=', p.projectId).where('finishedAt', 'is', null),
)
const owed = prepare((p: { senderId: string }) =>
  handoffs.where('senderId', '=', p.senderId).where('delivery', 'is not', null),
)

export const isOpen = (handoff: HandoffRow): boolean => handoff.finishedAt === null
export const hasFailed = ({ status }: HandoffRow): boolean => status === 'error' || status === 'cancelled'

/** The thread that sent it, and the one that works on it. */
export const senderThread = ({ rootId, parentId }: HandoffRow): Thread => ({ rootId, handoffId: parentId })
export const ownThread = ({ rootId, id }: HandoffRow): Thread => ({ rootId, handoffId: id })

export const sentBy = (thread: Thread, handoff: HandoffRow): boolean =>
  handoff.rootId === thread.rootId && handoff.parentId === thread.handoffId

/** With `projectId`, one of another project is as good as unknown. */
export function handoffRow(store: Store, id: string, projectId?: string): HandoffRow {
  const row = store.get(byId({ id }))
  if (!row || (projectId !== undefined && row.projectId !== projectId)) {
    throw new MusterError('not_found', `There is no handoff "${id}".`, 'Look it up in the list of handoffs.')
  }
  return row
}

export const madeByCall = (store: Store, callKey: string): HandoffRow | undefined => store.get(byCall({ callKey }))
export const treeOf = (store: Store, rootId: string): HandoffRow[] => store.all(byRoot({ rootId }))
export const wakersOf = (store: Store, jobId: number): HandoffRow[] => store.all(byWoken({ jobId }))
export const openHandoffs = (store: Store, projectId: string): HandoffRow[] => store.all(openIn({ projectId }))
export const nextAttempt = (store: Store, id: string): HandoffRow | undefined => store.get(byRetryOf({ id }))

export function sentInJob(store: Store, senderId: string, jobId: number): HandoffRow[] {
  return store.all(bySenderJob({ senderId, jobId }))
}

/** The handoffs, finished or not, whose result the sender has yet to get. */
export const owedTo = (store: Store, senderId: string): HandoffRow[] => store.all(owed({ senderId }))

export function childrenOf(store: Store, thread: Thread): HandoffRow[] {
  return treeOf(store, thread.rootId).filter((handoff) => sentBy(thread, handoff))
}

/** The handoff `id` and those above it, nearest first. */
export function ancestry(store: Store, id: string | null): HandoffRow[] {
  if (id === null) return []
  const row = handoffRow(store, id)
  return [row, ...ancestry(store, row.parentId)]
}

export function retriesBefore(store: Store, { retryOf }: HandoffRow): number {
  return retryOf === null ? 0 : 1 + retriesBefore(store, handoffRow(store, retryOf))
}

/** The whole trees that hold a project's last `limit` handoffs, oldest first. */
export function recentHandoffs(store: Store, projectId: string, limit: number): { rows: HandoffRow[]; more: boolean } {
  const ofProject = db.selectFrom('handoffs').where('projectId', '=', projectId)
  const roots = ofProject
    .select('rootId')
    .orderBy(sql`rowid`, 'desc')
    .limit(limit)
  const rows = store.all(handoffs.where('rootId', 'in', roots))
  const total = store.get(ofProject.select(({ fn }) => fn.countAll<number>().as('total')))?.total ?? 0
  return { rows, more: total > rows.length }
}

export function insertHandoff(store: Store, row: HandoffRow): void {
  store.run(db.insertInto('handoffs').values(row))
  announceHandoff(store, row)
}

export function patchHandoff(store: Store, row: HandoffRow, patch: Updateable<HandoffRow>): void {
  store.run(db.updateTable('handoffs').set(patch).where('id', '=', row.id))
  announceHandoff(store, row)
}

function announceHandoff(store: Store, { projectId, senderId, recipientId }: HandoffRow): void {
  store.changed('handoffs', projectId)
  for (const chatId of [senderId, recipientId]) announce(store, { projectId, chatId })
}

export function toHandoff(store: Store, row: HandoffRow): Handoff {
  return {
    id: row.id,
    rootId: row.rootId,
    parentId: row.parentId,
    retryOf: row.retryOf,
    senderId: row.senderId,
    recipientId: row.recipientId,
    task: row.task,
    context: row.context,
    status: row.status,
    result: row.result,
    deadline: row.heldAt === null ? row.deadline : null,
    retryable: hasFailed(row) && !nextAttempt(store, row.id) && retriesBefore(store, row) < HANDOFF_LIMITS.retries,
    createdAt: row.createdAt,
    finishedAt: row.finishedAt,
  }
}
