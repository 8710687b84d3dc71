import { DEFAULT_SETTINGS, type Settings } from '../contract/settings.ts'
import { storeChoice } from './prices.ts'
import { fromJson, prepare, queryBuilder, toJson } from './query.ts'
import type { Store, StoreTables } from './store.ts'

const db = queryBuilder<StoreTables>()
const allSettings = prepare(() => db.selectFrom('settings').selectAll())

/** The stored settings over their defaults, without the environment's say. */
export function readSettings(store: Store): Settings {
  const stored = store.all(allSettings({})).map(({ key, value }) => [key, fromJson(value)] as const)
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(stored) }
}

export function writeSettings(store: Store, patch: Partial<Settings>): void {
  store.write(() => {
    for (const [key, value] of Object.entries(patch)) {
      if (value === undefined) continue
      const json = key === 'model' && patch.model ? storeChoice(store, patch.model) : toJson<unknown>(value)
      store.run(db.replaceInto('settings').values({ key, value: json }))
    }
    store.changed('settings')
  })
}
