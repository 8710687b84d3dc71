import { sql } from 'kysely'
import { localDay } from '../contract/format.ts'
import type { DueItem, Work } from '../contract/work.ts'
import type { CrewTables } from '../crews/tables.ts'
import type { JobTables } from '../jobs/tables.ts'
import type { PlanTables } from '../plans/tables.ts'
import { toSummary } from '../projects/projects.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { openSignals } from '../signals/signals.ts'
import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'

const SOON_DAYS = 7
const SETTLED = ['done', 'cancelled'] as const

const db = queryBuilder<ProjectTables & CrewTables & PlanTables & JobTables>()
const listed = db.selectFrom('projects').where('hidden', '=', 0).where('trashedAt', 'is', null)
const newestFirst = listed.selectAll().orderBy(sql`rowid`, 'desc')

const toStart = newestFirst.where('status', '=', 'draft').where('tasksTotal', '>', 0)

/** The projects in which a chat's last turn was work for the user, and was cut off. */
const withCutOffChat = db
  .selectFrom('chats')
  .leftJoin('agents', 'agents.id', 'chats.agentId')
  .innerJoin('jobs', (join) => join.on('jobs.id', '=', sql<number>`(select max(id) from jobs where chatId = chats.id)`))
  .select('chats.projectId')
  .where('chats.deleted', '=', 0)
  .where('agents.archived', 'is not', 1)
  .where('jobs.status', '=', 'interrupted')
  .where(sql`jobs.input ->> 'handoffId'`, 'is', null)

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
  // Continue reaches the chats only where there is no run to go on with.
  const chatCutOff = eb.and([
    eb.or([eb('status', '=', 'done'), eb('status', '=', 'draft').and('tasksTotal', '=', 0)]),
    eb('id', 'in', withCutOffChat),
  ])
  return eb.or([eb('paused', '=', 1), cutOff, stranded, chatCutOff])
})

export function listWork(store: Store): Work {
  return {
    signals: openSignals(store),
    toStart: store.all(toStart).map(toSummary),
    interrupted: store.all(interrupted).map(toSummary),
    due: listDue(store),
  }
}

function listDue(store: Store): DueItem[] {
  const [today, horizon] = [localDay(), localDay(SOON_DAYS)]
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
