import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const SPARE_BYTES = 2_000_000

const fileIn = (home: string): string => join(home, 'spare-room')

/** Sets disk space aside for replies that arrive when the disk is full. Throws if it is full already. */
export function keepSpareRoom(home: string): void {
  if (existsSync(fileIn(home))) return
  try {
    // Zeros would take no room on a file system that compresses.
    writeFileSync(fileIn(home), randomBytes(SPARE_BYTES))
  } catch (error) {
    freeSpareRoom(home)
    throw error
  }
}

export function freeSpareRoom(home: string): void {
  rmSync(fileIn(home), { force: true })
}
