import { sql, type Updateable } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import type { RoutineNews } from '../contract/routines.ts'
import { projectRow } from '../projects/projects.ts'
import type { ProjectRow, ProjectTables } from '../projects/tables.ts'
import { newId } from '../store/ids.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { RoutineRow, RoutineTables } from './tables.ts'

export const db = queryBuilder<RoutineTables & ProjectTables>()
const everyRoutine = prepare(() =>
  db
    .selectFrom('routines')
    .selectAll()
    .orderBy(sql`rowid`),
)

export const allRoutines = (store: Store): RoutineRow[] => store.all(everyRoutine({}))

export function routineRow(store: Store, id: string): RoutineRow {
  const row = store.get(db.selectFrom('routines').selectAll().where('id', '=', id))
  if (!row) throw new MusterError('not_found', `There is no routine "${id}".`, 'Look it up in the list of routines.')
  return row
}

export function updateRoutine(store: Store, id: string, patch: Updateable<RoutineTables['routines']>): void {
  store.write(() => {
    store.run(db.updateTable('routines').set(patch).where('id', '=', id))
    store.changed('routines')
  })
}

export function updateRun(store: Store, runId: string, patch: Updateable<RoutineTables['routineRuns']>): void {
  store.run(db.updateTable('routineRuns').set(patch).where('runId', '=', runId))
}

export type Run = ProjectRow & Pick<RoutineTables['routineRuns'], 'woundUpAt'> & { cutOff: number; crashes: number }

/** The runs outside the trash, newest first. */
export const liveRuns = db
  .selectFrom('routineRuns')
  .innerJoin('projects', 'projects.id', 'runId')
  .selectAll('projects')
  .select(['woundUpAt', 'cutOff', 'crashes'])
  .where('trashedAt', 'is', null)
  .orderBy('routineRuns.id', 'desc')

export function lastRun(store: Store, routineId: string): Run | undefined {
  return store.get(liveRuns.where('routineId', '=', routineId).limit(1))
}

/** The runs of the routine's project outside the trash, the user's own among them, newest first. */
export function seriesOf(store: Store, projectId: string): ProjectRow[] {
  const { seriesId } = projectRow(store, projectId)
  const live = db.selectFrom('projects').selectAll().where('trashedAt', 'is', null)
  return store.all(
    live.where((eb) => eb('seriesId', '=', seriesId).or('id', '=', projectId)).orderBy(sql`rowid`, 'desc'),
  )
}

/** A run counts for the month in which it began, also after it is deleted. */
export function spentThisMonth(store: Store, routineId: string): number {
  const now = new Date()
  const total = db
    .selectFrom('routineRuns')
    .leftJoin('projects', 'projects.id', 'runId')
    .select(sql<number>`total(coalesce(ceilingUsd, costUsd))`.as('usd'))
    .where('routineId', '=', routineId)
    .where('routineRuns.startedAt', '>=', new Date(now.getFullYear(), now.getMonth()).getTime())
  return Number((store.get(total)?.usd ?? 0).toFixed(10))
}

export function tell(store: Store, id: string, news: Omit<RoutineNews, 'id'>): void {
  updateRoutine(store, id, { news: toJson({ ...news, id: newId() }) })
}

/** A wait is noticed at every look, and told only the first time. */
export function tellOfWait(store: Store, { id }: RoutineRow, text: string, projectId?: string): void {
  const isTold = (): boolean => fromJson(routineRow(store, id).news)?.text === text
  if (!isTold()) store.write(() => isTold() || tell(store, id, { kind: 'waiting', text, projectId }))
}

export function pauseItself(store: Store, id: string, text: string, projectId?: string): void {
  updateRoutine(store, id, { paused: 1 })
  tell(store, id, { kind: 'paused', text, projectId })
}

const MOST_FAILURES = 3

export function noteFailure(store: Store, id: string, cause: string, projectId?: string): void {
  store.write(() => {
    const failures = routineRow(store, id).failures + 1
    updateRoutine(store, id, { failures })
    if (failures < MOST_FAILURES) tell(store, id, { kind: 'problem', text: cause, projectId })
    else pauseItself(store, id, `It paused itself after ${failures} failures in a row. ${cause}`, projectId)
  })
}
