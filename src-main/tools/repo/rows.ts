import { MusterError } from '../../contract/errors.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ToolTables } from '../tables.ts'
import type { Cloned, RepoRow } from './clone.ts'

const db = queryBuilder<ToolTables>()
const repoOf = prepare((p: { projectId: string }) =>
  db.selectFrom('repos').selectAll().where('projectId', '=', p.projectId),
)

export const findRepo = (store: Store, projectId: string): RepoRow | undefined => store.get(repoOf({ projectId }))

export function repoRow(store: Store, projectId: string): RepoRow {
  const row = findRepo(store, projectId)
  if (!row) throw new MusterError('not_found', 'This project has no repository.', 'Start a project from one.')
  return row
}

export function insertRepo(store: Store, row: Cloned & { projectId: string }): void {
  store.run(db.insertInto('repos').values(row))
}

export function updateRepo(store: Store, projectId: string, patch: Partial<RepoRow>): void {
  store.write(() => {
    store.run(db.updateTable('repos').set(patch).where('projectId', '=', projectId))
    store.changed('repo', projectId)
  })
}
