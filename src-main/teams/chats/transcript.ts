import { sql } from 'kysely'
import type { ChatMessage, ChatPage, ChatTurn } from '../../contract/teams.ts'
import { withWholeReplies } from '../../jobs/loop/cuts/continuation.ts'
import { callKeyOf, callsOf, readJournal, type Stored, textOf } from '../../jobs/loop/journal.ts'
import type { JobTables } from '../../jobs/tables.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { fromJson, prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { handoffRow, isOpen, sentInJob, toHandoff, wakersOf } from '../handoffs/handoffs.ts'
import type { HandoffRow } from '../tables.ts'
import { cutReply } from './cut-replies.ts'
import { messageRow, queuedMessages } from './inbox.ts'
import { turnToRetry } from './retries.ts'
import { type Desk, isUnfinished, toTurn, type Turn } from './turns.ts'

// A chat as people see it. Nothing is stored for that: it is read from the journal, the trace and the handoffs.

const db = queryBuilder<JobTables & ProjectTables>()
const linesOfCall = prepare((p: { callKey: string }) =>
  db
    .selectFrom('trace')
    .select(['type', 'text', 'detail', 'failed'])
    .where('callKey', '=', p.callKey)
    .where('taskKey', 'is', null)
    .orderBy(sql`rowid`),
)

interface PageRequest {
  chatId: string
  before?: number
  limit: number
}

export function readChat(desk: Desk, { chatId, before = Number.MAX_SAFE_INTEGER, limit }: PageRequest): ChatPage {
  const { store, jobs } = desk
  const earlier = db.selectFrom('jobs').select('id').where('chatId', '=', chatId).where('id', '<', before)
  const found = store.all(earlier.orderBy('id', 'desc').limit(limit + 1))
  const turns = found.slice(0, limit).map(({ id }) => readTurn(store, toTurn(jobs.get(id))))
  return {
    turns: turns.toReversed(),
    cursor: found.length > limit ? (turns.at(-1)?.jobId ?? null) : null,
    queued: queuedMessages(store, chatId).map(({ id, text, attachments }) => ({
      id,
      text,
      attachments: fromJson(attachments),
    })),
    retryable: turnToRetry(desk, chatId) !== undefined,
  }
}

function readTurn(store: Store, turn: Turn): ChatTurn {
  const sent = sentInJob(store, turn.chatId, turn.id)
  const steps = withWholeReplies(readJournal(store, turn.id))
    .slice(1)
    .flatMap((entry) => readEntry(store, entry, sent))
  const cut = turn.status === 'completed' ? undefined : cutReply(store, turn.id)
  if (cut) steps.push({ id: `cut:${turn.id}`, kind: 'reply', text: cut })
  const retriedByUser = sent.filter(({ callKey }) => callKey === null).flatMap((handoff) => asSent(store, handoff))
  return {
    jobId: turn.id,
    at: turn.createdAt,
    open: isUnfinished(turn),
    messages: [...readOpening(store, turn), ...withEnding(store, turn, steps), ...retriedByUser],
  }
}

function mirror(store: Store, kind: 'assignment' | 'result', row: HandoffRow): ChatMessage {
  return { id: `handoff:${row.id}:${kind}`, kind, handoff: toHandoff(store, row) }
}

function readOpening(store: Store, { id, cause, rootId, handoffId }: Turn): ChatMessage[] {
  if (cause === 'results') return wakersOf(store, id).map((handoff) => mirror(store, 'result', handoff))
  if (handoffId !== null) return [mirror(store, 'assignment', handoffRow(store, handoffId))]
  const { text, attachments, again } = messageRow(store, rootId)
  if (again) return [{ id: rootId, kind: 'note', text: 'You asked for another try.' }]
  return [{ id: rootId, kind: 'user', text, attachments: fromJson(attachments) }]
}

/** A result that wakes its sender is shown where it does. Any other follows its assignment. */
function asSent(store: Store, handoff: HandoffRow): ChatMessage[] {
  const shownLater = isOpen(handoff) || handoff.delivery === 'wake' || handoff.wokenJobId !== null
  return [mirror(store, 'assignment', handoff), ...(shownLater ? [] : [mirror(store, 'result', handoff)])]
}

function readEntry(store: Store, entry: Stored, sent: HandoffRow[]): ChatMessage[] {
  if (entry.role === 'user' && !entry.nudge) return [{ id: `note:${entry.at}`, kind: 'note', text: entry.text }]
  if (entry.role !== 'assistant') return []
  const texts = [
    { id: `thought:${entry.at}`, kind: 'thought', text: textOf(entry.parts, 'reasoning') },
    { id: `reply:${entry.at}`, kind: 'reply', text: textOf(entry.parts) },
  ] as const
  const calls = callsOf(entry).flatMap((call, index): ChatMessage[] => {
    const callKey = callKeyOf(entry, index)
    const handoff = sent.find((candidate) => candidate.callKey === callKey)
    return handoff ? asSent(store, handoff) : [readCall(store, callKey, call.name)]
  })
  return [...texts.filter(({ text }) => text), ...calls]
}

function readCall(store: Store, callKey: string, name: string): ChatMessage {
  const lines = store.all(linesOfCall({ callKey }))
  const [call, result] = ['tool.call', 'tool.result'].map((type) => lines.find((line) => line.type === type))
  return {
    id: `call:${callKey}`,
    kind: 'tool',
    text: (result?.failed === 0 ? result.text : call?.text) ?? name,
    input: call?.detail ?? '',
    result: result ? (result.detail ?? '') : null,
    failed: result?.failed === 1,
  }
}

/** In the recipient's chat the result stands in for its last reply or its error, so that neither is shown twice. */
function withEnding(store: Store, turn: Turn, steps: ChatMessage[]): ChatMessage[] {
  if (isUnfinished(turn)) return steps
  const handoff = turn.handoffId === null ? undefined : handoffRow(store, turn.handoffId)
  if (handoff && !isOpen(handoff) && handoff.lastJobId === turn.id) {
    const reply = handoff.status === 'completed' ? steps.findLastIndex(({ kind }) => kind === 'reply') : steps.length
    return [...steps.slice(0, reply), mirror(store, 'result', handoff)]
  }
  if (turn.status === 'completed') return steps
  const kind = turn.status === 'cancelled' ? 'stopped' : 'error'
  return [...steps, { id: `end:${turn.id}`, kind, text: turn.error ?? 'Stopped.' }]
}
