import { sql } from 'kysely'
import type { DueItem, Work } from '../contract/work.ts'
import type { JobTables } from '../jobs/tables.ts'
import type { PlanTables } from '../plans/tables.ts'
import { toSummary } from '../projects/projects.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { openSignals } from '../signals/signals.ts'
import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'

const SOON_DAYS = 7
const SETTLED = ['done', 'cancelled'] as const

const db = queryBuilder<ProjectTables & PlanTables & JobTables>()
const listed = db.selectFrom('projects').where('hidden', '=', 0).where('trashedAt', 'is', null)
const newestFirst = listed.selectAll().orderBy(sql`rowid`, 'desc')

const toStart = newestFirst.where('status', '=', 'draft').where('tasksTotal', '>', 0)

/** What only waits to be continued. A run that failed by itself has ended, so it is not among them. */
const interrupted = newestFirst.where((eb) => {
  const jobs = eb.selectFrom('jobs').select('jobs.id').whereRef('jobs.projectId', '=', 'projects.id')
  const cutOff = eb.and([
    eb('status', '=', 'failed'),
    eb.exists(jobs.where('jobs.status', '=', 'interrupted').where('jobs.lane', '=', 'graph')),
  ])
  // Its Signal was answered while no process had it open.
  const stranded = eb.and([
    eb('hold', 'is', null),
    eb('id', 'not in', eb.selectFrom('claims').select('projectId')),
    eb.exists(jobs.where('jobs.status', '=', 'queued')),
  ])
  return eb.or([eb('paused', '=', 1), cutOff, stranded])
})

export function listWork(store: Store): Work {
  return {
    signals: openSignals(store),
    toStart: store.all(toStart).map(toSummary),
    interrupted: store.all(interrupted).map(toSummary),
    due: listDue(store),
  }
}

/** The calendar day on this computer, as `2031-12-31`. */
function localDay(daysAhead: number): string {
  const date = new Date()
  date.setDate(date.getDate() + daysAhead)
  return date.toLocaleDateString('sv')
}

function listDue(store: Store): DueItem[] {
  const [today, horizon] = [localDay(0), localDay(SOON_DAYS)]
  const ofProject = ['projects.id as projectId', 'projects.title as projectTitle'] as const
  const projects = listed
    .select([...ofProject, 'title', 'due', sql<null>`null`.as('taskKey')])
    .where('due', '<=', horizon)
    .where('status', 'not in', SETTLED)
  const tasks = listed
    .innerJoin('tasks', 'tasks.projectId', 'projects.id')
    .select([...ofProject, 'tasks.title', 'tasks.due', 'tasks.key as taskKey'])
    .where('tasks.due', '<=', horizon)
    .where('tasks.status', 'not in', SETTLED)
  return [...store.all(projects), ...store.all(tasks)]
    .flatMap(({ due, ...item }) => (due === null ? [] : { ...item, due, overdue: due < today }))
    .sort((a, b) => a.due.localeCompare(b.due))
}
