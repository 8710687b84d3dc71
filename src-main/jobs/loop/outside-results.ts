import { sql } from 'kysely'
import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { JobTables } from '../tables.ts'

/**
 * What web pages, code, commands and servers have told a project's jobs. A search can hold a model's own words, and the
 * other tools only repeat what the project holds.
 */
export function resultsFromOutside(store: Store, projectId: string): string[] {
  const query = queryBuilder<JobTables>()
    .selectFrom('journal')
    .innerJoin('jobs', 'jobs.id', 'journal.jobId')
    .select(sql<string>`entry ->> 'text'`.as('text'))
    .where('projectId', '=', projectId)
    .where(sql`entry ->> 'role'`, '=', 'tool')
    .where(sql<boolean>`entry ->> 'name' not glob 'files_*'`)
    .where(sql`entry ->> 'name'`, 'not in', ['web_search', 'tools_find', 'task_output', 'add_tasks'])
  return store.all(query).map(({ text }) => text)
}
