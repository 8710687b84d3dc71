import { mkdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { Kysely, SqliteDialect } from 'kysely'
import type { Migration } from 'kysely/migration'
import { migrations as released } from '../../migrations/index.ts'
import { explain, isDiskFull, MusterError } from '../contract/errors.ts'
import { includesFolded } from '../contract/search.ts'
import { Store } from './store.ts'

/** Opens and migrates the database. One that is damaged, foreign or newer is left as it is. */
export async function openStore(file: string, migrations: readonly Migration[] = released): Promise<Store> {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  } catch (error) {
    throw new MusterError(
      'invalid',
      `${dirname(file)} cannot be the data folder (${explain(error)}).`,
      'Name a folder that you can write to.',
    )
  }
  let sqlite: Database | undefined
  try {
    sqlite = new Sqlite(file, { timeout: 15_000 })
    const version = checkedVersion(sqlite, migrations.length)
    await enterWal(sqlite)
    // In WAL mode this survives any crash of the process; a power cut can lose the last commits but corrupts nothing.
    sqlite.pragma('synchronous = normal')
    if (version < migrations.length) await migrate(sqlite, migrations)
    sqlite.pragma('foreign_keys = on')
    // LIKE folds the case of ASCII letters only, and gives % and _ a meaning.
    sqlite.function('contains', { deterministic: true }, (text: string, part: string) =>
      Number(includesFolded(text, part)),
    )
    return new Store(sqlite)
  } catch (error) {
    sqlite?.close()
    if (error instanceof MusterError || isDiskFull(error)) throw error
    throw new MusterError(
      'unavailable',
      `The database ${file} cannot be opened (${explain(error)}). It was left untouched.`,
      remedy(error),
    )
  }
}

/** Only a file that is itself at fault should be replaced. */
function remedy(error: unknown): string {
  const code = error instanceof Sqlite.SqliteError ? error.code : ''
  if (/^SQLITE_(READONLY|CANTOPEN|PERM)/.test(code))
    return 'Muster has to write there. Check that the disk is not read-only and that you may change the folder, or copy the data folder to a place where you can.'
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return 'Close the other program that has it open, and try again.'
  return 'Restore it from a backup, or move it away to start afresh.'
}

function checkedVersion(sqlite: Database, known: number): number {
  const { version, tables } = sqlite
    .prepare('select user_version as version, (select count(*) from sqlite_schema) as tables from pragma_user_version')
    .get() as { version: number; tables: number }
  if (version > known) {
    throw new MusterError(
      'conflict',
      `The database ${sqlite.name} was written by a newer version of Muster. It was left untouched.`,
      'Update Muster to open it.',
    )
  }
  if (version === 0 && tables > 0) throw new Error('it belongs to another program')
  return version
}

/** SQLite does not wait for the lock that this switch needs, which matters when two processes start together. */
async function enterWal(sqlite: Database): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      sqlite.pragma('journal_mode = wal')
      return
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') || tries === 100) throw error
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
  }
}

/** One immediate transaction around all pending steps: kysely's Migrator takes no write lock on SQLite. */
async function migrate(sqlite: Database, migrations: readonly Migration[]): Promise<void> {
  // Rebuilding a parent table would delete its children, and this pragma does nothing inside a transaction.
  sqlite.pragma('foreign_keys = off')
  sqlite.exec('begin immediate')
  // Read again under the lock: another process may have migrated meanwhile.
  const version = checkedVersion(sqlite, migrations.length)
  if (version > 0 && version < migrations.length) backUp(sqlite.name, `${sqlite.name}.v${version}.backup`)
  const db = new Kysely<unknown>({ dialect: new SqliteDialect({ database: sqlite }) })
  for (const migration of migrations.slice(version)) await migration.up(db)
  if ((sqlite.pragma('foreign_key_check') as unknown[]).length > 0) throw new Error('a migration broke a reference')
  sqlite.pragma(`user_version = ${migrations.length}`)
  sqlite.exec('commit')
}

function backUp(file: string, target: string): void {
  rmSync(target, { force: true })
  const reader = new Sqlite(file, { readonly: true })
  try {
    reader.prepare('vacuum into ?').run(target)
  } finally {
    reader.close()
  }
}
