import { rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { MusterError } from '../contract/errors.ts'
import type { Core } from '../store/core.ts'
import { logError } from '../store/log.ts'
import { removeFolders, removeTree } from '../workspace/removal.ts'
import { isOlder, leaveMark, leftovers, namesIn, uploadsFolder } from '../workspace/staging.ts'
import { projectTables } from './schema.ts'

const UPLOAD_DAYS = 30

/** Removes every byte of these projects from the data folder. None of their jobs may be running. */
export async function eraseProjects(core: Core, ids: string[]): Promise<void> {
  const { store, home } = core
  const marks = ids.map((id) => leaveMark(home, 'erase', id))
  const erased = store.write(() => {
    store.changed('trash')
    // Another process may have restored one meanwhile.
    const gone = ids.filter((id) => !isLive(store.sqlite, id))
    deleteRows(store.sqlite, gone)
    return gone
  })
  // The folders go first, because rewriting the database needs room.
  for (const id of erased) await removeFolders(home, id)
  await clearScratch(home)
  for (const name of namesIn(home).filter((name) => /^muster\.db\.v\d+\.backup$/.test(name)))
    eraseInBackup(join(home, name), erased)
  rewrite(store.sqlite)
  for (const mark of marks) rmSync(mark, { force: true })
}

const trashedAt = (sqlite: Database, id: string): unknown =>
  sqlite.prepare('select trashedAt from projects where id = ?').pluck().get(id)

const isLive = (sqlite: Database, id: string): boolean => trashedAt(sqlite, id) === null

/** Call it inside a transaction. */
function deleteRows(sqlite: Database, ids: string[]): void {
  sqlite.pragma('defer_foreign_keys = on')
  // A table that finds its rows through another goes before that one.
  const tables = projectTables(sqlite).sort((a, b) => b.where.length - a.where.length)
  for (const id of ids) {
    for (const { name, where } of tables) sqlite.prepare(`delete from "${name}" where ${where}`).run({ id })
    // The rows of `changes` stay, because their numbers must never be used again.
    const others = 'select json_group_array(json(value)) from json_each(body) where value ->> 1 is not @id'
    sqlite.prepare(`update changes set body = (${others}) where instr(body, @id)`).run({ id })
  }
}

/** Deleted rows, and the earlier states of changed ones, stay in free space and in the write-ahead log until now. */
function rewrite(sqlite: Database): void {
  sqlite.exec('vacuum')
  if (sqlite.pragma('wal_checkpoint(truncate)', { simple: true }) !== 0) {
    throw new MusterError(
      'unavailable',
      'The project is deleted, but another program is reading the database, so traces of it remain there.',
      'Close that program. Muster clears them when it next starts.',
    )
  }
}

function eraseInBackup(file: string, ids: string[]): void {
  const backup = new Sqlite(file)
  try {
    backup.pragma('foreign_keys = off')
    backup.transaction(() => deleteRows(backup, ids))()
    rewrite(backup)
  } catch (error) {
    // A backup that was cut off can restore nothing, and may still hold the project.
    if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(NOTADB|CORRUPT|ERROR)/.test(error.code))) throw error
    backup.close()
    rmSync(file)
  } finally {
    backup.close()
  }
}

async function clearScratch(home: string): Promise<void> {
  for (const { path } of leftovers(home, 'scratch')) await removeTree(path)
}

/**
 * Clears what killed processes left. A project's folder goes only if it was marked, never merely for having no row:
 * the user may have put an older database in place.
 */
export async function clearLeftovers(core: Core): Promise<void> {
  const { store, home } = core
  try {
    await clearScratch(home)
    for (const { path, suffix: id } of leftovers(home, 'setup')) {
      if (trashedAt(store.sqlite, id) === undefined) await removeFolders(home, id)
      rmSync(path, { force: true })
    }
    for (const { path, suffix: id } of leftovers(home, 'erase')) {
      await eraseProjects(core, [id])
      rmSync(path, { force: true })
    }
    const uploads = namesIn(uploadsFolder(home)).map((name) => join(uploadsFolder(home), name))
    for (const upload of uploads) if (isOlder(upload, UPLOAD_DAYS)) await removeTree(upload)
  } catch (error) {
    // It is tried again at the next start, and must not keep Muster from opening.
    logError(home, 'leftovers', error)
  }
}
