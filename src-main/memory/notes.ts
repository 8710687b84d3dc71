// Only the user's own methods write notes. No tool does, so no file, page or model can plant one.
import { sql } from 'kysely'
import { MusterError } from '../contract/errors.ts'
import { count } from '../contract/format.ts'
import { type Note, NOTE_LIMITS } from '../contract/memory.ts'
import { getBinding, getGroup } from '../crews/directory/groups.ts'
import { listDirections } from '../projects/directions.ts'
import type { StandingNote, UserWords } from '../prompts/directions.ts'
import { newId } from '../store/ids.ts'
import { prepare, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { MemoryTables } from './tables.ts'

const db = queryBuilder<MemoryTables>()
const allNotes = prepare((_: object) =>
  db
    .selectFrom('notes')
    .selectAll()
    .orderBy(sql`rowid`),
)

export const listNotes = (store: Store): Note[] => store.all(allNotes({}))

/** Saying a note twice gives the one that exists. */
export function saveNote(store: Store, { id, text, crewId }: Omit<Note, 'id'> & { id?: string }): Note {
  const owner = crewId === null ? 'Your notes' : `The notes of ${getGroup(store, crewId).name}`
  if (id !== undefined) assertNote(store, id)
  const others = listNotes(store).filter((note) => note.crewId === crewId && note.id !== id)
  const same = others.find((note) => note.text.toLowerCase() === text.toLowerCase())
  if (same && id === undefined) return same
  if (others.reduce((sum, note) => sum + note.text.length, text.length) > NOTE_LIMITS.total) {
    throw new MusterError(
      'limit',
      `${owner} would be longer than ${count(NOTE_LIMITS.total, 'character')}.`,
      'Shorten or remove one. A long guide fits in a playbook.',
    )
  }
  const note = { id: id ?? newId(), text, crewId }
  store.run(
    id === undefined ? db.insertInto('notes').values(note) : db.updateTable('notes').set(note).where('id', '=', id),
  )
  store.changed('memory')
  return note
}

export function removeNote(store: Store, id: string): void {
  assertNote(store, id)
  store.run(db.deleteFrom('notes').where('id', '=', id))
  store.changed('memory')
}

function assertNote(store: Store, id: string): void {
  if (!listNotes(store).some((note) => note.id === id))
    throw new MusterError('not_found', `There is no note "${id}".`, 'List the notes.')
}

/** The user's own notes, then those of each group from the top down to the project's crew. */
export function notesFor(store: Store, projectId: string): StandingNote[] {
  const notes = listNotes(store)
  if (notes.length === 0) return []
  const notesOf = (crewId: string | null): StandingNote[] => {
    const crew = crewId === null ? undefined : getGroup(store, crewId)
    const own = notes.filter((note) => note.crewId === crewId)
    return [
      ...(crew ? notesOf(crew.parentId) : []),
      ...own.map(({ text }) => ({ kind: 'standing' as const, about: crew?.name ?? '', text })),
    ]
  }
  return notesOf(getBinding(store, projectId)?.groupId ?? null)
}

/** All that the user has said besides the brief, for `directionsSection`. */
export function userWords(store: Store, projectId: string): UserWords {
  return [...notesFor(store, projectId), ...listDirections(store, projectId)]
}
