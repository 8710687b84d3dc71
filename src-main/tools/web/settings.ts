import type { WebSettings } from '../../contract/tools.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ToolTables } from '../tables.ts'

const db = queryBuilder<ToolTables>()
const stored = prepare(() => db.selectFrom('webSettings').selectAll())

export function readWebSettings(store: Store): WebSettings {
  return fromJson(store.get(stored({}))?.value ?? null) ?? { search: null, allowedHosts: [] }
}

export function writeWebSettings(store: Store, patch: Partial<WebSettings>): WebSettings {
  return store.write(() => {
    const settings = { ...readWebSettings(store), ...patch }
    store.run(db.replaceInto('webSettings').values({ id: 1, value: toJson(settings) }))
    store.changed('tools')
    return settings
  })
}
