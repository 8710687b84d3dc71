import { sql } from 'kysely'
import type { ReplyPart } from '../../models/types.ts'
import { fromJson, type Json, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { Entry, JobTables } from '../tables.ts'
import type { Job } from '../types.ts'

export type Stored<Role extends Entry['role'] = Entry['role']> = Extract<Entry, { role: Role }> & {
  /** Its place in the journal. */
  at: number
  jobId: number
}
export type ToolCall = Extract<ReplyPart, { type: 'call' }>

const db = queryBuilder<JobTables>()
const rows = db.selectFrom('journal').select(['id', 'jobId', 'entry']).orderBy('id')
const ofJob = prepare((p: { jobId: number }) => rows.where('jobId', '=', p.jobId))
const insertEntry = prepare((p: { jobId: number; chatId: string | null; entry: Json<Entry> }) =>
  db.insertInto('journal').values({ ...p }),
)
const lastOf = (column: 'jobId' | 'chatId') =>
  prepare((p: { id: number | string }) =>
    db.selectFrom('journal').select('id').where(sql.ref(column), '=', p.id).orderBy('id', 'desc').limit(1),
  )
const [lastOfJob, lastOfChat] = [lastOf('jobId'), lastOf('chatId')]

const toStored = (row: { id: number; jobId: number; entry: Json<Entry> }): Stored => ({
  ...fromJson(row.entry),
  at: row.id,
  jobId: row.jobId,
})

/** Takes back the start of an outside call that turned out not to have run, so that it resumes without a question. */
export function retractEntry(store: Store, { at }: Stored): void {
  store.run(db.deleteFrom('journal').where('id', '=', at))
}

export function readJournal(store: Store, jobId: number): Stored[] {
  return store.all(ofJob({ jobId })).map(toStored)
}

/** The place of the last entry of a job, or of the chat that it belongs to. */
export function lastEntryId(store: Store, { id, chatId }: Job): number | undefined {
  return store.get(chatId === null ? lastOfJob({ id }) : lastOfChat({ id: chatId }))?.id
}

/** What the other jobs of a chat left, as far back as its last notes reach. */
export function readHistory(store: Store, { id, chatId }: Job): Stored[] {
  if (chatId === null) return []
  const ofChat = rows.where('chatId', '=', chatId)
  const notes = store.get(
    ofChat
      .where(sql`entry ->> 'role'`, '=', 'notes')
      .clearOrderBy()
      .orderBy('id', 'desc')
      .limit(1),
  )
  const through = notes ? (toStored(notes) as Stored<'notes'>).through : 0
  return store.all(ofChat.where('id', '>', through).where('jobId', '!=', id)).map(toStored)
}

export function appendEntry(store: Store, job: Pick<Job, 'id' | 'projectId' | 'chatId'>, entry: Entry): Stored {
  const { id } = store.run(insertEntry({ jobId: job.id, chatId: job.chatId, entry: toJson(entry) }))
  if (job.chatId !== null) store.changed('chat', job.projectId, job.chatId)
  return { ...entry, at: id, jobId: job.id }
}

export function joinText(parts: ReplyPart[], type: 'text' | 'reasoning' = 'text'): string {
  return parts.map((part) => (part.type === type ? part.text : '')).join('')
}

export const textOf = (parts: ReplyPart[], type?: 'text' | 'reasoning'): string => joinText(parts, type).trim()

/** The calls of an incomplete reply may be incomplete too, so they are run only once they have been sorted out. */
export function callsOf({ parts, finish, cut }: Pick<Stored<'assistant'>, 'parts' | 'finish' | 'cut'>): ToolCall[] {
  return finish === 'stop' || cut?.kept === 'calls' ? parts.filter((part) => part.type === 'call') : []
}

/** Whether a job's last reply was cut off. Trying such a job again would buy the same reply again. */
export function endsCutOff(store: Store, jobId: number): boolean {
  return readJournal(store, jobId).findLast((entry) => entry.role === 'assistant')?.finish === 'length'
}

/** Models reuse their own call ids, so a call is named by its place. */
export function callKeyOf(reply: Stored<'assistant'>, index: number): string {
  return `${reply.at}:${index}`
}

/** What a job did, or began to do, outside the project. */
export function outsideActions(store: Store, jobId: number): string[] {
  return readJournal(store, jobId).flatMap((entry) => (entry.role === 'started' ? [entry.action] : []))
}
