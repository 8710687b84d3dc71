import { sql } from 'kysely'
import { ME, type Person } from '../../contract/crews.ts'
import { MusterError } from '../../contract/errors.ts'
import { matchKey } from '../../contract/names.ts'
import { newId } from '../../store/ids.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { CrewTables } from '../tables.ts'
import { setRemoved } from './removals.ts'

const db = queryBuilder<CrewTables>()
const everyone = prepare(() =>
  db
    .selectFrom('people')
    .select(['id', 'name'])
    .where('removed', '=', 0)
    .orderBy(sql`rowid`),
)

/** The user first. */
export function listPeople(store: Store): Person[] {
  return store.all(everyone({}))
}

function findPerson(store: Store, name: string): Person | undefined {
  const key = matchKey(name)
  return listPeople(store).find((person) => (key === ME ? person.id === ME : matchKey(person.name) === key))
}

/** "me" is the user, whatever they call themselves. A new name makes a new person. */
export function personNamed(store: Store, name: string): Person {
  const known = findPerson(store, name)
  if (known) return known
  const person = { id: newId(), name: name.trim() }
  store.run(db.insertInto('people').values(person))
  store.changed('crews')
  return person
}

export function renamePerson(store: Store, id: string, name: string): Person {
  assertNameIsFree(store, id, name)
  const { changes } = store.run(db.updateTable('people').set({ name }).where('id', '=', id).where('removed', '=', 0))
  if (changes === 0) throw new MusterError('not_found', `There is no person "${id}".`)
  store.changed('crews')
  return { id, name }
}

export function removePerson(store: Store, id: string): void {
  if (id === ME) throw new MusterError('invalid', 'You cannot remove yourself.')
  setRemoved(store, 'people', id, true)
}

export function restorePerson(store: Store, id: string): void {
  const person = store.get(db.selectFrom('people').select('name').where('id', '=', id))
  if (person) assertNameIsFree(store, id, person.name)
  setRemoved(store, 'people', id, false)
}

function assertNameIsFree(store: Store, id: string, name: string): void {
  const namesake = findPerson(store, name)
  if (namesake && namesake.id !== id) {
    throw new MusterError('conflict', `"${name}" already names someone else.`, 'Add a surname or an initial.')
  }
}
