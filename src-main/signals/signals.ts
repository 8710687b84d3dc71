import { type Selectable, sql } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import type { Answer, Signal, SignalDetail, SignalKind } from '../contract/signals.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { newId } from '../store/ids.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { SignalTables } from './tables.ts'

const db = queryBuilder<SignalTables & ProjectTables>()

// A literal, because SQLite uses a partial index only for a condition that it can see when it plans the query.
const isOpen = sql<boolean>`signals.status = 'open'`
const signals = db
  .selectFrom('signals')
  .innerJoin('projects', 'projects.id', 'signals.projectId')
  .selectAll('signals')
  .select('projects.title as projectTitle')
const kindsOpen = prepare((p: { projectId: string }) =>
  db.selectFrom('signals').select('kind').distinct().where('projectId', '=', p.projectId).where(isOpen),
)

export interface NewSignal {
  projectId: string
  kind: SignalKind
  question: string
  detail?: SignalDetail
  taskKey?: string | null
  agentId?: string | null
  /** The job that waits for the answer. */
  jobId?: number
  ref?: string
}

export function raiseSignal(store: Store, signal: NewSignal): void {
  const row = { ...signal, id: newId(), detail: toJson(signal.detail ?? {}), createdAt: Date.now() }
  store.run(db.insertInto('signals').values({ ...row, status: 'open' }))
  store.changed('signals', signal.projectId)
}

/** The answer that a job's call has been given. Until there is one, the Signal is kept open, and raised if need be. */
export function ask(store: Store, signal: NewSignal & { jobId: number; ref: string }): Answer | undefined {
  const asked = store.get(
    db
      .selectFrom('signals')
      .select('answer')
      .where('jobId', '=', signal.jobId)
      .where('ref', '=', signal.ref)
      // An approval is for one thing: a server that has been replaced meanwhile asks the same question about another.
      .where(sql`detail ->> '$.grant.key'`, 'is', sql`${signal.detail?.grant?.key ?? null}`)
      .where('status', '!=', 'withdrawn'),
  )
  if (!asked) raiseSignal(store, signal)
  return fromJson(asked?.answer ?? null) ?? undefined
}

export interface SignalFilter {
  id?: string
  kinds?: readonly SignalKind[]
  taskKey?: string
  jobId?: number
}

export function withdrawSignals(
  store: Store,
  projectId: string,
  { id, kinds, taskKey, jobId }: SignalFilter = {},
): void {
  let query = db.updateTable('signals').set({ status: 'withdrawn' }).where('projectId', '=', projectId).where(isOpen)
  if (id !== undefined) query = query.where('id', '=', id)
  if (kinds) query = query.where('kind', 'in', kinds)
  if (taskKey !== undefined) query = query.where('taskKey', '=', taskKey)
  if (jobId !== undefined) query = query.where('jobId', '=', jobId)
  if (store.run(query).changes > 0) store.changed('signals', projectId)
}

export function rewordSignal(
  store: Store,
  signal: Signal,
  { question, detail }: Pick<Signal, 'question' | 'detail'>,
): void {
  store.run(
    db
      .updateTable('signals')
      .set({ question, detail: toJson(detail) })
      .where('id', '=', signal.id),
  )
  store.changed('signals', signal.projectId)
}

export function recordAnswer(store: Store, signal: Signal, answer: Answer): Signal {
  store.run(
    db
      .updateTable('signals')
      .set({ status: 'answered', answer: toJson(answer) })
      .where('id', '=', signal.id),
  )
  store.changed('signals', signal.projectId)
  return { ...signal, status: 'answered', answer }
}

/** Oldest first, of one project or of all. */
export function openSignals(store: Store, projectId?: string): Signal[] {
  const open = signals
    .where(isOpen)
    .orderBy('signals.createdAt')
    .orderBy(sql`signals.rowid`)
  return store.all(projectId === undefined ? open : open.where('projectId', '=', projectId)).map(toSignal)
}

export function openKinds(store: Store, projectId: string): SignalKind[] {
  return store.all(kindsOpen({ projectId })).map(({ kind }) => kind)
}

export function hasOpenDecision(store: Store, projectId: string, taskKey: string): boolean {
  const open = signals.where('projectId', '=', projectId).where('kind', '=', 'decision').where(isOpen)
  return store.get(open.where('taskKey', '=', taskKey)) !== undefined
}

export function getSignal(store: Store, id: string): Signal {
  const row = store.get(signals.where('signals.id', '=', id))
  if (!row) throw new MusterError('not_found', `There is no Signal "${id}".`, 'Work lists the open ones.')
  return toSignal(row)
}

function toSignal({ ref: _, ...row }: Selectable<SignalTables['signals']> & { projectTitle: string }): Signal {
  return { ...row, detail: fromJson(row.detail), answer: fromJson(row.answer) }
}
