import { sql } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import { matchKey, uniqueNames } from '../contract/names.ts'
import type { Preset, SavedPreset } from '../contract/presets.ts'
import { checkPlan } from '../plans/format/plan-file.ts'
import { newId } from '../store/ids.ts'
import { fromJson, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { BUILT_IN_PRESETS } from './built-in.ts'
import type { PresetTables } from './tables.ts'

const db = queryBuilder<PresetTables>()

export function listPresets(store: Store): SavedPreset[] {
  const rows = store.all(
    db
      .selectFrom('presets')
      .selectAll()
      .orderBy(sql`rowid`, 'desc'),
  )
  const own = rows.map(({ id, preset }) => ({ id, builtIn: false, preset: fromJson(preset) }))
  return [...own, ...BUILT_IN_PRESETS]
}

export function findPreset(store: Store, name: string): SavedPreset {
  const all = listPresets(store)
  const found = all.find(({ id }) => id === name) ?? all.find(({ preset }) => matchKey(preset.name) === matchKey(name))
  if (!found) throw new MusterError('not_found', `There is no preset "${name}".`, 'Look it up in the list of presets.')
  return found
}

export function savePreset(store: Store, preset: Preset, replaces?: string): SavedPreset {
  if (preset.plan) checkPlan(preset.plan)
  return store.write(() => {
    const id = replaces === undefined ? newId() : ownPreset(store, replaces).id
    // The command line finds presets by name, so no two may share one.
    const taken = listPresets(store).flatMap((other) => (other.id === id ? [] : other.preset.name))
    const named = { ...preset, name: uniqueNames(taken)(preset.name) }
    store.run(db.replaceInto('presets').values({ id, preset: toJson(named) }))
    store.changed('presets')
    return { id, builtIn: false, preset: named }
  })
}

export function removePreset(store: Store, id: string): void {
  store.write(() => {
    store.run(db.deleteFrom('presets').where('id', '=', ownPreset(store, id).id))
    store.changed('presets')
  })
}

function ownPreset(store: Store, id: string): SavedPreset {
  const found = findPreset(store, id)
  if (found.builtIn) {
    throw new MusterError(
      'forbidden',
      `"${found.preset.name}" is built in and stays as it is.`,
      'Save a copy of it instead.',
    )
  }
  return found
}
