import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { SignalTables } from './tables.ts'

const db = queryBuilder<SignalTables>()

interface Grant {
  key: string
  label: string
}

/** What the user has allowed for good in a project. */
export function listGrants(store: Store, projectId: string): Grant[] {
  return store.all(db.selectFrom('grants').select(['key', 'label']).where('projectId', '=', projectId))
}

export function hasGrant(store: Store, projectId: string, key: string): boolean {
  return listGrants(store, projectId).some((grant) => grant.key === key)
}

export function addGrant(store: Store, projectId: string, grant: Grant): void {
  store.run(db.replaceInto('grants').values({ projectId, ...grant }))
  store.changed('grants', projectId)
}

export function revokeGrant(store: Store, projectId: string, key: string): void {
  store.run(db.deleteFrom('grants').where('projectId', '=', projectId).where('key', '=', key))
  store.changed('grants', projectId)
}

/** Revokes, in every project, the grants whose keys begin with `prefix`. */
export function revokeEverywhere(store: Store, prefix: string): void {
  const grants = store.all(db.selectFrom('grants').select(['projectId', 'key']))
  for (const { projectId, key } of grants) if (key.startsWith(prefix)) revokeGrant(store, projectId, key)
}
