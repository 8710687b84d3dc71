import { type Insertable, type Selectable, sql } from 'kysely'
import type { z } from 'zod'
import { clip } from '../contract/format.ts'
import type { projectMethods, TraceEvent } from '../contract/projects.ts'
import { prepare, queryBuilder, toFlag } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { ProjectTables } from './tables.ts'

const PREVIEW_LIMIT = 2500

const db = queryBuilder<ProjectTables>()
const insertEvent = prepare((p: Insertable<ProjectTables['trace']>) => db.insertInto('trace').values({ ...p }))
const eventBySeq = prepare((p: { seq: number }) => db.selectFrom('trace').selectAll().where('seq', '=', p.seq))

export type TraceLine = Pick<TraceEvent, 'type' | 'text'> & Partial<Omit<TraceEvent, 'seq' | 'at'>>

/** Call it in the transaction of the change that it tells of. */
export function trace(store: Store, projectId: string, line: TraceLine): void {
  const { id } = store.run(
    insertEvent({
      projectId,
      at: Date.now(),
      type: line.type,
      text: clip(line.text, PREVIEW_LIMIT),
      detail: line.detail ? clip(line.detail, PREVIEW_LIMIT) : null,
      taskKey: line.taskKey,
      agentId: line.agentId,
      callKey: line.callKey,
      failed: toFlag(line.failed ?? line.type === 'error'),
    }),
  )
  store.changed('trace', projectId, String(id))
}

export function traceEvent(store: Store, seq: number): TraceEvent | undefined {
  const row = store.get(eventBySeq({ seq }))
  return row && toEvent(row)
}

type PageRequest = z.output<(typeof projectMethods)['trace.list']['input']>

export function tracePage(store: Store, request: PageRequest): { events: TraceEvent[]; cursor: number | null } {
  const { projectId, after, before, limit, taskKey, agentId, types, problems, search } = request
  const backwards = request.last || (before !== undefined && after === undefined)
  let query = db.selectFrom('trace').selectAll().where('projectId', '=', projectId)
  if (after !== undefined) query = query.where('seq', '>', after)
  if (before !== undefined) query = query.where('seq', '<', before)
  if (taskKey) query = query.where('taskKey', '=', taskKey)
  if (agentId) query = query.where('agentId', '=', agentId)
  if (types) query = query.where('type', 'in', types)
  if (problems) query = query.where((eb) => eb('failed', '=', 1).or('type', '=', 'error'))
  if (search) query = query.where(sql<boolean>`contains(text || ' ' || coalesce(detail, ''), ${search})`)
  const rows = store.all(query.orderBy('seq', backwards ? 'desc' : 'asc').limit(limit + 1))
  const events = rows.slice(0, limit).map(toEvent)
  const cursor = rows.length > limit ? (events.at(-1)?.seq ?? null) : null
  return { events: backwards ? events.reverse() : events, cursor }
}

function toEvent({ projectId: _, failed, ...event }: Selectable<ProjectTables['trace']>): TraceEvent {
  return { ...event, failed: failed === 1 }
}
