import { sql } from 'kysely'
import { type Binding, type Group, leadsGroup, type Seat } from '../../contract/crews.ts'
import { MusterError } from '../../contract/errors.ts'
import { newId } from '../../store/ids.ts'
import { queryBuilder, toFlag } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { CrewTables } from '../tables.ts'
import { listSeats } from './seats.ts'

const db = queryBuilder<CrewTables>()

type GroupFields = Omit<CrewTables['groups'], 'id'>

export function listGroups(store: Store): Group[] {
  const rows = store.all(
    db
      .selectFrom('groups')
      .selectAll()
      .orderBy(sql`rowid`),
  )
  const groups = new Map(rows.map((row): [string, Group] => [row.id, { ...row, seats: [] }]))
  for (const seat of listSeats(store)) groups.get(seat.groupId)?.seats.push(seat)
  return [...groups.values()]
}

export function getGroup(store: Store, id: string): Group {
  const group = listGroups(store).find((candidate) => candidate.id === id)
  if (!group) throw new MusterError('not_found', `There is no group "${id}".`, 'Crews lists them.')
  return group
}

/** A group and all below it, nearest first. */
function withDescendants(store: Store, top: Group): Group[] {
  const groups = listGroups(store)
  const found = [top]
  for (const { id } of found) found.push(...groups.filter(({ parentId }) => parentId === id))
  return found
}

export function createGroup(store: Store, fields: GroupFields): Group {
  if (fields.parentId) getGroup(store, fields.parentId)
  const row = { id: newId(), ...fields }
  store.run(db.insertInto('groups').values(row))
  store.changed('crews')
  return { ...row, seats: [] }
}

export function updateGroup(store: Store, id: string, changes: Partial<GroupFields>): Group {
  const group = getGroup(store, id)
  const { name = group.name, parentId = group.parentId, membership = group.membership } = changes
  const parent = parentId === null ? undefined : getGroup(store, parentId)
  if (parent && withDescendants(store, group).some((below) => below.id === parent.id)) {
    throw new MusterError('invalid', `${group.name} cannot be part of ${parent.name}, which is part of it.`)
  }
  store.run(db.updateTable('groups').set({ name, parentId, membership }).where('id', '=', id))
  // A binding never outlasts the standing that it took to make it.
  if (membership === null) store.run(db.deleteFrom('bindings').where('groupId', '=', id))
  if (!leadsGroup(membership)) {
    store.run(db.updateTable('bindings').set({ includeDescendants: 0 }).where('groupId', '=', id))
  }
  store.changed('crews')
  return getGroup(store, id)
}

export function removeGroup(store: Store, id: string): void {
  const { parentId } = getGroup(store, id)
  store.run(db.updateTable('groups').set({ parentId }).where('parentId', '=', id))
  store.run(db.deleteFrom('groups').where('id', '=', id))
  store.changed('crews')
}

export function getBinding(store: Store, projectId: string): Binding | null {
  const row = store.get(db.selectFrom('bindings').selectAll().where('projectId', '=', projectId))
  return row ? { groupId: row.groupId, includeDescendants: row.includeDescendants === 1 } : null
}

export function bindCrew(store: Store, projectId: string, groupId: string | null, includeDescendants = false): void {
  store.changed('crews', projectId)
  if (groupId === null) return void store.run(db.deleteFrom('bindings').where('projectId', '=', projectId))
  const { name, membership } = getGroup(store, groupId)
  if (membership === null) {
    throw new MusterError('forbidden', `You are not in ${name}.`, 'Join it in Crews, or choose another group.')
  }
  if (includeDescendants && !leadsGroup(membership)) {
    throw new MusterError('forbidden', `Only the lead or the owner of ${name} can include the groups below it.`)
  }
  const binding = { projectId, groupId, includeDescendants: toFlag(includeDescendants), createdAt: Date.now() }
  store.run(db.replaceInto('bindings').values(binding))
}

/** The seats that can get a project's work, nearest first. Of several with one role, the first gets it. */
export function crewSeats(store: Store, projectId: string): Seat[] {
  const binding = getBinding(store, projectId)
  if (!binding) return []
  const crew = getGroup(store, binding.groupId)
  return (binding.includeDescendants ? withDescendants(store, crew) : [crew]).flatMap(({ seats }) => seats)
}
