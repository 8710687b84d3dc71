import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'

// A holder proves that it lives by keeping a file locked. The system drops the lock however the process ends,
// so a reused pid proves nothing. SQLite is the portable way to such a lock.

const lockFile = (home: string, holder: string): string => join(home, 'locks', holder)

/** Returns the function that releases the lock. */
export function takeHolderLock(home: string, holder: string): () => void {
  const file = lockFile(home, holder)
  mkdirSync(dirname(file), { recursive: true })
  const lock = new Sqlite(file)
  lock.exec('pragma journal_mode = memory; begin exclusive')
  return () => {
    lock.close()
    removeHolderLock(home, holder)
  }
}

export function isHolderAlive(home: string, holder: string): boolean {
  const file = lockFile(home, holder)
  let probe: Sqlite.Database | undefined
  try {
    probe = new Sqlite(file, { readonly: true, timeout: 0 })
    probe.pragma('schema_version')
    return false
  } catch {
    // Locked, or not provably gone.
    return existsSync(file)
  } finally {
    probe?.close()
  }
}

export function removeHolderLock(home: string, holder: string): void {
  rmSync(lockFile(home, holder), { force: true })
}
