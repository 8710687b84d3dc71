import { sql } from 'kysely'
import { matchKey } from '../contract/names.ts'
import type { PastProject } from '../contract/work.ts'
import type { CrewTables } from '../crews/tables.ts'
import { spendByAgent } from '../models/money/spend.ts'
import type { PlanTables } from '../plans/tables.ts'
import { toSummary } from '../projects/projects.ts'
import type { ProjectTables } from '../projects/tables.ts'
import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'

const db = queryBuilder<CrewTables & PlanTables & ProjectTables>()

/** The projects that have run with the group as their crew, or with its seats as part of a crew above it. */
export function groupHistory(store: Store, groupId: string): PastProject[] {
  const placements = db
    .selectFrom('placements')
    .where((eb) => eb.or([eb('groupId', '=', groupId), eb('crewId', '=', groupId)]))
  // A crew that was chosen after the run had ended took no part in it.
  const bound = db
    .selectFrom('bindings')
    .innerJoin('projects', 'projects.id', 'projectId')
    .select('projectId')
    .where('groupId', '=', groupId)
    .where((eb) => eb.or([eb('finishedAt', 'is', null), eb('finishedAt', '>', eb.ref('bindings.createdAt'))]))
  const projects = db
    .selectFrom('projects')
    .selectAll()
    .where('id', 'in', placements.select('projectId').union(bound))
    .where('status', '!=', 'draft')
    .where('trashedAt', 'is', null)
    .orderBy(sql`rowid`, 'desc')
  const boundIds = new Set(store.all(bound).map(({ projectId }) => projectId))
  const past = store.all(projects).map((row) => ({
    project: toSummary(row),
    seats: workBySeat(
      store,
      row.id,
      store.all(
        placements
          .selectAll()
          .where('projectId', '=', row.id)
          .orderBy(sql`rowid`),
      ),
    ),
  }))
  // A crew that was replaced before any of its seats got to work took no part either.
  return past.filter(({ project, seats }) => seats.length > 0 || boundIds.has(project.id))
}

function workBySeat(store: Store, projectId: string, placements: CrewTables['placements'][]): PastProject['seats'] {
  const tasks = store.all(
    db.selectFrom('tasks').select(['agentId', 'personId', 'role', 'status']).where('projectId', '=', projectId),
  )
  const spend = spendByAgent(store, projectId)
  return placements.flatMap(({ holderId, role, name }) => {
    // An agent is copied for each seat, but one person can hold several.
    const own = tasks.filter(
      (task) => task.agentId === holderId || (task.personId === holderId && matchKey(task.role) === matchKey(role)),
    )
    if (own.length === 0 && !spend.has(holderId)) return []
    const { costUsd, estimated } = spend.get(holderId) ?? { costUsd: 0, estimated: false }
    return {
      role,
      name,
      person: own.some(({ personId }) => personId !== null),
      tasks: own.length,
      tasksDone: own.filter(({ status }) => status === 'done').length,
      costUsd,
      costEstimated: estimated,
    }
  })
}
