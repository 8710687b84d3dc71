import { MusterError } from '../../contract/errors.ts'
import { queryBuilder, toFlag } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { CrewTables } from '../tables.ts'

const NOUNS = { people: 'person', savedAgents: 'saved agent', seats: 'seat' } as const

/** Removes a person, a saved agent or a seat, or undoes that. A seat is also gone while its holder is removed. */
export function setRemoved(store: Store, table: keyof typeof NOUNS, id: string, removed: boolean): void {
  const row = queryBuilder<CrewTables>().updateTable(table).where('id', '=', id).where('removed', '=', toFlag(!removed))
  if (store.run(row.set({ removed: toFlag(removed) })).changes === 0) {
    throw new MusterError('not_found', `There is no ${removed ? '' : 'removed '}${NOUNS[table]} "${id}".`)
  }
  store.changed('crews')
}
