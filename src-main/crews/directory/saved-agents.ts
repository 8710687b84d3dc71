import { type Selectable, sql } from 'kysely'
import type { NewProfile, SavedAgent } from '../../contract/crews.ts'
import { MusterError } from '../../contract/errors.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { newId } from '../../store/ids.ts'
import { storeChoice } from '../../store/prices.ts'
import { fromJson, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { toColumns, toProfile } from '../profiles.ts'
import type { CrewTables } from '../tables.ts'

const db = queryBuilder<CrewTables>()
const savedAgents = db.selectFrom('savedAgents').selectAll().where('removed', '=', 0)

function toSavedAgent(row: Selectable<CrewTables['savedAgents']>): SavedAgent {
  return { id: row.id, ...toProfile(row), ...(row.model && { model: fromJson(row.model) }) }
}

export function listSavedAgents(store: Store): SavedAgent[] {
  const rows = store.all(savedAgents.orderBy(sql`rowid`))
  return rows.map(toSavedAgent)
}

export function isSaved(store: Store, id: string | null): id is string {
  return id !== null && store.get(savedAgents.where('id', '=', id)) !== undefined
}

export function getSavedAgent(store: Store, id: string): SavedAgent {
  const row = store.get(savedAgents.where('id', '=', id))
  if (!row) throw new MusterError('not_found', `There is no saved agent "${id}".`, 'Crews lists them.')
  return toSavedAgent(row)
}

/** Adds a saved agent, or changes the one with `id`. */
export function saveAgent(
  store: Store,
  { model, ...profile }: NewProfile & { model?: ModelChoice | null },
  id?: string,
): SavedAgent {
  const taken = listSavedAgents(store).map(({ color }) => color)
  const row = {
    id: id ?? newId(),
    ...toColumns({ ...(id ? getSavedAgent(store, id) : {}), ...profile }, taken),
    model: model && storeChoice(store, model),
  }
  store.run(id ? db.updateTable('savedAgents').set(row).where('id', '=', id) : db.insertInto('savedAgents').values(row))
  store.changed('crews')
  return getSavedAgent(store, row.id)
}
