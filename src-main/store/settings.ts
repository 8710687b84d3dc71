import type { ModelChoice } from '../contract/models.ts'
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
    const stored = (model: ModelChoice | null | undefined): unknown => model && fromJson(storeChoice(store, model))
    const values = {
      ...patch,
      model: stored(patch.model),
      fastModel: stored(patch.fastModel),
      reviewModel: stored(patch.reviewModel),
      roleModels: patch.roleModels?.map(({ role, model }) => ({ role, model: stored(model) })),
    }
    for (const [key, value] of Object.entries(values)) {
      if (value !== undefined) store.run(db.replaceInto('settings').values({ key, value: toJson<unknown>(value) }))
    }
    store.changed('settings')
  })
}
