import { sql } from 'kysely'
import type { Seat } from '../../contract/crews.ts'
import { MusterError } from '../../contract/errors.ts'
import type { MethodInput } from '../../contract/methods.ts'
import { newId } from '../../store/ids.ts'
import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { CrewTables } from '../tables.ts'
import { personNamed } from './people.ts'
import { getSavedAgent } from './saved-agents.ts'

const db = queryBuilder<CrewTables>()
const seats = db
  .selectFrom('seats')
  .leftJoin('savedAgents', 'savedAgents.id', 'seats.savedAgentId')
  .leftJoin('people', 'people.id', 'seats.personId')
  .select(['seats.id', 'seats.groupId', 'seats.role', 'savedAgents.color'])
  .select(sql<string>`coalesce(savedAgents.id, people.id)`.as('holderId'))
  .select(sql<string>`coalesce(savedAgents.name, people.name)`.as('name'))
  .where('seats.removed', '=', 0)
  .where(sql`coalesce(savedAgents.removed, people.removed)`, '=', 0)
  .orderBy(sql`seats.rowid`)

/** Of all groups, oldest first. */
export function listSeats(store: Store): Seat[] {
  return store.all(seats).map(({ holderId: id, name, color, ...seat }) => ({
    ...seat,
    holder: color === null ? { kind: 'person', id, name } : { kind: 'agent', id, name, color },
  }))
}

function getSeat(store: Store, id: string): Seat {
  const seat = listSeats(store).find((candidate) => candidate.id === id)
  if (!seat) throw new MusterError('not_found', `There is no seat "${id}".`)
  return seat
}

export function saveSeat(store: Store, { id, groupId, role, holder }: MethodInput<'seats.save'>): Seat {
  const row = {
    id: id ?? newId(),
    groupId,
    role,
    savedAgentId: 'savedAgentId' in holder ? getSavedAgent(store, holder.savedAgentId).id : null,
    personId: 'person' in holder ? personNamed(store, holder.person).id : null,
  }
  store.run(id ? db.updateTable('seats').set(row).where('id', '=', id) : db.insertInto('seats').values(row))
  store.changed('crews')
  return getSeat(store, row.id)
}
