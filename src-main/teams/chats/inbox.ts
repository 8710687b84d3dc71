import { sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import { chatRow } from '../../crews/chats.ts'
import { newId } from '../../store/ids.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { isOpen, owedTo, patchHandoff, senderThread, sentBy } from '../handoffs/handoffs.ts'
import type { HandoffRow, MessageRow, TeamTables } from '../tables.ts'
import { type Rights, rightsNow } from './rights.ts'
import { announce, type Desk, lastTurn, openTurn, queueTurn, type Thread } from './turns.ts'

// What waits for a chat's agent to be free: the results of its handoffs first, then the user's messages.

const db = queryBuilder<TeamTables>()
const messages = db.selectFrom('messages').selectAll()
const messageById = prepare((p: { id: string }) => messages.where('id', '=', p.id))
const queuedIn = prepare((p: { chatId: string }) =>
  messages
    .where('chatId', '=', p.chatId)
    .where('jobId', 'is', null)
    .orderBy(sql`rowid`),
)

export const findMessage = (store: Store, id: string): MessageRow | undefined => store.get(messageById({ id }))
export const queuedMessages = (store: Store, chatId: string): MessageRow[] => store.all(queuedIn({ chatId }))

export function messageRow(store: Store, id: string): MessageRow {
  const row = findMessage(store, id)
  if (!row) throw new MusterError('not_found', `There is no message "${id}".`)
  return row
}

export function postMessage(desk: Desk, message: Omit<MessageRow, 'id' | 'jobId'>): string {
  const { store, jobs } = desk
  const id = newId()
  const { projectId } = chatRow(store, message.chatId)
  store.run(db.insertInto('messages').values({ ...message, id, jobId: null }))
  announce(store, { projectId, chatId: message.chatId })
  advance(desk, message.chatId, { asked: true })
  // What it queues behind may have been left by a process that has ended.
  jobs.dispatch(projectId)
  return id
}

export function takeBack(store: Store, messageId: string): void {
  const { jobId, chatId } = messageRow(store, messageId)
  if (jobId !== null) throw new MusterError('conflict', 'This message is already being answered.', 'Stop the reply.')
  store.run(db.deleteFrom('messages').where('id', '=', messageId))
  announce(store, { projectId: chatRow(store, chatId).projectId, chatId })
}

/** The queued messages stay in the chat as stopped turns, so nothing that the user wrote is lost. */
export function cancelQueued(desk: Desk, chatId: string, reason: string): void {
  for (const message of queuedMessages(desk.store, chatId))
    desk.jobs.stop(queueReply(desk, message), 'cancelled', reason)
}

/** Waits for the end of the transaction, by when a Stop has reached everything that it concerns. */
export function advanceAtCommit(desk: Desk, chatId: string): void {
  desk.store.beforeCommit(`inbox ${chatId}`, () => advance(desk, chatId))
}

/** Messages behind a turn that was cut off stay queued until the user has `asked` for more. */
export function advance(desk: Desk, chatId: string, { asked = false } = {}): void {
  const { store, jobs } = desk
  const turn = openTurn(desk, chatId)
  const finished = owedTo(store, chatId).filter((handoff) => !isOpen(handoff))
  const results = finished.filter(({ delivery }) => delivery === 'wake')

  if (turn?.status === 'waiting') {
    if (finished.some(({ delivery, senderJobId }) => delivery === 'wait' && senderJobId === turn.id))
      jobs.resume(turn.id)
  } else if (turn) {
    // Results that come in before a woken turn starts share it, which saves a model call for each.
    if (turn.cause === 'results' && turn.startedAt === null) deliver(store, results, turn, turn.id)
  } else if (results[0]) {
    // A handoff inherited its sender's rights, so the woken sender has the same ones as before.
    wakeWithResults(desk, chatId, results, { ...results[0], ...senderThread(results[0]) })
  } else if (asked || lastTurn(desk, chatId)?.status !== 'interrupted') {
    const [message] = queuedMessages(store, chatId)
    if (message) queueReply(desk, message)
  }
}

/** Queues a turn in `thread` that begins with the results which belong to that thread. */
export function wakeWithResults(desk: Desk, chatId: string, results: HandoffRow[], thread: Thread & Rights): void {
  const { rootId, handoffId, mode, policy } = thread
  deliver(desk.store, results, thread, queueTurn(desk, chatId, { rootId, handoffId, cause: 'results', mode, policy }))
}

function deliver(store: Store, results: HandoffRow[], thread: Thread, wokenJobId: number): void {
  for (const handoff of results) {
    if (sentBy(thread, handoff)) patchHandoff(store, handoff, { delivery: null, wokenJobId })
  }
}

function queueReply(desk: Desk, message: MessageRow): number {
  const { id, chatId } = message
  const rights = rightsNow(desk.store, chatId, message)
  const jobId = queueTurn(desk, chatId, { rootId: id, handoffId: null, cause: 'message', ...rights })
  desk.store.run(db.updateTable('messages').set({ jobId }).where('id', '=', id))
  return jobId
}
