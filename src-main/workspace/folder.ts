import { existsSync, lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { MusterError } from '../contract/errors.ts'
import type { FileEntry } from '../contract/files.ts'
import { projectFolder } from '../projects/projects.ts'
import { cleanPath, contains, outside } from './paths.ts'

export const FILE_LIMIT = 200 * 1024 * 1024
/** Folders that tools fill. Nobody wants them listed, watched or attached. */
export const MACHINE_MADE = new Set(['.git', 'node_modules', '__pycache__', '.venv', '.DS_Store'])
const ENTRIES_PER_BREATH = 500

export interface Place {
  projectId: string
  /** Relative, with links followed, and in the disk's own letter case. */
  path: string
  /** Absolute. */
  file: string
}

/** The project's folder, wherever it is now. It need not exist. */
export function rootOf(home: string, projectId: string): string {
  const live = projectFolder(home, projectId)
  if (existsSync(live)) return live
  const trashed = projectFolder(home, projectId, true)
  return existsSync(trashed) ? trashed : live
}

/** Follows every link on the way, and refuses a path that ends up outside the folder. */
export function place(home: string, projectId: string, given: string): Place {
  const root = rootOf(home, projectId)
  const clean = cleanPath(given)
  const wanted = join(root, clean)
  if (!existsSync(root)) return { projectId, path: clean, file: wanted }
  let known = wanted
  let real: string
  try {
    while (known !== root && !lstatSync(known, { throwIfNoEntry: false })) known = dirname(known)
    real = realpathSync.native(known)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENAMETOOLONG') throw new MusterError('invalid', 'The name is too long.', 'Use a shorter one.')
    if (code === 'ENOTDIR')
      throw new MusterError('invalid', `There can be no ${clean}, because a part of its path is a file.`)
    // A link to nowhere, or a loop of links.
    throw outside(given)
  }
  const file = join(real, wanted.slice(known.length))
  // A path that is its own real path has no link on the way, so neither has the root.
  const realRoot = real === known ? root : realpathSync.native(root)
  if (file === realRoot || !contains(realRoot, file)) throw outside(given)
  return { projectId, path: relative(realRoot, file).split(sep).join('/'), file }
}

/** Undefined if nothing is there. Throws for a folder, a device or a file that is too large. */
export function statFile({ path, file }: Pick<Place, 'path' | 'file'>): Stats | undefined {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (!stats.isFile()) throw new MusterError('invalid', `${path} is a folder, not a file.`, 'Name a file inside it.')
  if (stats.size > FILE_LIMIT) throw tooLarge(path)
  return stats
}

export function existingFile(at: Pick<Place, 'path' | 'file'>): Stats {
  const stats = statFile(at)
  if (!stats) throw new MusterError('not_found', `There is no file ${at.path}.`, 'List the files to see their names.')
  return stats
}

export function tooLarge(name: string): MusterError {
  return new MusterError('limit', `${name} is larger than 200 MB.`, 'Split it, or leave it out.')
}

/** Differs whenever the file has been changed or replaced. */
export const stampOf = ({ ino, size, mtimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}`

interface WalkOptions {
  limit?: number
  skip?: string[]
  /** Hears of each entry that is neither a file nor a folder. One whose name is not valid Unicode has no stats. */
  onOther?: (path: string, stats: Stats | undefined) => void
}

/** The regular files below `folder`, sorted, each path starting with `prefix`. It gives up once past `limit`. */
export async function walk(
  folder: string,
  prefix: string,
  { limit = Infinity, skip = [], onOther }: WalkOptions = {},
): Promise<FileEntry[]> {
  const found: FileEntry[] = []
  const pending = [{ folder, prefix }]
  let seen = 0
  // Synchronous calls in short slices cost a fraction of one promise per file.
  for (let next = pending.pop(); next && found.length <= limit; next = pending.pop()) {
    if (!existsSync(next.folder)) continue
    for (const name of readdirSync(next.folder)) {
      if (++seen % ENTRIES_PER_BREATH === 0) await breathe()
      const [file, path] = [next.folder + sep + name, next.prefix + name]
      if (MACHINE_MADE.has(name) || skip.includes(path)) continue
      const stats = lstatSync(file, { throwIfNoEntry: false })
      if (stats?.isDirectory()) pending.push({ folder: file, prefix: `${path}/` })
      else if (stats?.isFile()) found.push({ path, bytes: stats.size, modifiedAt: Math.round(stats.mtimeMs) })
      else onOther?.(path, stats)
    }
  }
  return found.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** What Muster keeps for a project where its agents' paths do not reach. */
export const privateFolder = (home: string, projectId: string): string => join(home, 'workspace', 'private', projectId)
