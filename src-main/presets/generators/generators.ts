import { sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import type { Generator } from '../../contract/presets.ts'
import { checkPlan } from '../../plans/format/plan-file.ts'
import { newId } from '../../store/ids.ts'
import { fromJson, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { BUILT_IN_GENERATORS } from '../built-in.ts'
import { uniqueNames } from '../names.ts'
import type { PresetTables } from '../tables.ts'
import { type FormField, withFields } from './form-fields.ts'

const db = queryBuilder<PresetTables>()

export function listGenerators(store: Store): Generator[] {
  const rows = store.all(
    db
      .selectFrom('generators')
      .selectAll()
      .orderBy(sql`rowid`, 'desc'),
  )
  return [...rows.map(({ id, generator }) => ({ id, builtIn: false, ...fromJson(generator) })), ...BUILT_IN_GENERATORS]
}

type NewGenerator = Pick<Generator, 'name' | 'description' | 'plan'> & { fields: FormField[] }

export function saveGenerator(store: Store, { name, description, plan, fields }: NewGenerator): Generator {
  const checked = checkPlan(withFields(plan, fields))
  return store.write(() => {
    const id = newId()
    const generator = {
      name: uniqueNames(listGenerators(store).map((other) => other.name))(name),
      description,
      files: checked.tasks.some(({ each }) => each) ? 'Files' : undefined,
      plan: checked,
    }
    store.run(db.insertInto('generators').values({ id, generator: toJson(generator) }))
    store.changed('generators')
    return { id, builtIn: false, ...generator }
  })
}

export function removeGenerator(store: Store, id: string): void {
  if (BUILT_IN_GENERATORS.some((generator) => generator.id === id)) {
    throw new MusterError('forbidden', 'A built-in generator cannot be deleted.')
  }
  store.write(() => {
    const { changes } = store.run(db.deleteFrom('generators').where('id', '=', id))
    if (changes === 0) throw new MusterError('not_found', `There is no generator "${id}".`)
    store.changed('generators')
  })
}
