// What each task had from memory. The words are copied, so that a receipt outlasts changes to the notes.
import { sql } from 'kysely'
import type { MemoryUsed } from '../contract/memory.ts'
import { queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { noteUrls } from '../tools/web/known-urls.ts'
import { notesFor } from './notes.ts'
import type { MemoryTables } from './tables.ts'

interface TaskName {
  projectId: string
  key: string
}

const db = queryBuilder<MemoryTables>()
const usedIn = (projectId: string) =>
  db
    .selectFrom('memoryUsed')
    .selectAll()
    .where('projectId', '=', projectId)
    .orderBy(sql`rowid`)

/** Records that a job is given the notes in force. Their addresses are the user's own words, so it may fetch them. */
export function noteNotesGiven(store: Store, projectId: string, taskKey: string | null): void {
  const notes = notesFor(store, projectId)
  if (notes.length === 0) return
  store.write(() => {
    noteUrls(store, projectId, notes.map(({ text }) => text).join('\n'))
    if (taskKey === null) return
    for (const { text, about } of notes) addUse(store, { projectId, taskKey, kind: 'note', text, crew: about || null })
  })
}

export function notePlaybookRead(store: Store, { projectId, key }: TaskName, name: string): void {
  addUse(store, { projectId, taskKey: key, kind: 'playbook', text: name, crew: null })
}

/** A reused result rests on what its first task had. */
export function copyMemoryUsed(store: Store, from: TaskName, projectId: string): void {
  for (const row of store.all(usedIn(from.projectId).where('taskKey', '=', from.key)))
    addUse(store, { ...row, projectId })
}

function addUse(store: Store, row: MemoryTables['memoryUsed']): void {
  store.run(db.insertInto('memoryUsed').orIgnore().values(row))
}

export function memoryUsedBy(store: Store, projectId: string, keys: ReadonlySet<string>): MemoryUsed {
  const rows = store.all(usedIn(projectId)).filter(({ taskKey }) => keys.has(taskKey))
  const once = [...new Map(rows.map((row) => [`${row.kind} ${row.text}`, row])).values()]
  return {
    notes: once.flatMap(({ kind, text, crew }) => (kind === 'note' ? { text, crew } : [])),
    playbooks: once.flatMap(({ kind, text }) => (kind === 'playbook' ? text : [])),
  }
}

/** The notes and playbooks that a project's tasks had, in which a figure may have its source. */
export function rememberedTexts(store: Store, projectId: string): string[] {
  const texts = db
    .selectFrom('memoryUsed')
    .leftJoin('playbooks', (join) => join.onRef('name', '=', 'text').on('kind', '=', 'playbook'))
    .select(sql<string>`coalesce(instructions, text)`.as('said'))
    .distinct()
    .where('projectId', '=', projectId)
  return store.all(texts).map(({ said }) => said)
}
