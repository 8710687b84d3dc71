import { isUtf8 } from 'node:buffer'
import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, type Stats, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { MusterError } from '../contract/errors.ts'
import type { FileEntry } from '../contract/files.ts'
import { decodeName } from '../documents/documents.ts'
import { projectFolder } from '../projects/projects.ts'
import { cleanPath, contains, isUnder, outside } from './paths.ts'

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
  const wanted = /^[ -~]*$/.test(clean) ? join(root, clean) : clean.split('/').reduce(asOnDisk, root)
  let known = wanted
  let real: string
  try {
    while (known !== root && !lstatSync(known, { throwIfNoEntry: false })) known = dirname(known)
    if (known === root && !existsSync(root)) return { projectId, path: clean, file: wanted }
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

/** An accent can be part of its letter or follow it. A Mac writes names the second way, and a model the first. */
function asOnDisk(folder: string, name: string): string {
  const isMissing = !existsSync(join(folder, name)) && existsSync(folder) && statSync(folder).isDirectory()
  return join(
    folder,
    (isMissing && readdirSync(folder).find((other) => other.normalize() === name.normalize())) || name,
  )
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
  /** Hears of each entry that is neither a file nor a folder. One whose name cannot be made out has no stats. */
  onOther?: (path: string, stats: Stats | undefined) => void
  /** No string can name a file whose path is in a legacy encoding. This hears of the bytes that do. */
  onLegacy?: (path: string, file: Buffer) => void
  /** Renames such a file to UTF-8, except in a repository's clone. Only for a project's own folder. */
  mendNames?: boolean
}

/** The regular files below `folder`, sorted, each path starting with `prefix`. It gives up once past `limit`. */
export async function walk(
  folder: string,
  prefix: string,
  { limit = Infinity, skip = [], onOther, onLegacy, mendNames }: WalkOptions = {},
): Promise<FileEntry[]> {
  const found: FileEntry[] = []
  const pending: { folder: string | Buffer; prefix: string }[] = [{ folder, prefix }]
  let seen = 0
  // Synchronous calls in short slices cost a fraction of one promise per file.
  for (let next = pending.pop(); next && found.length <= limit; next = pending.pop()) {
    if (!existsSync(next.folder)) continue
    const names = readdirSync(next.folder)
    const mend = mendNames === true && !isUnder(next.prefix, 'repo')
    const legacy =
      (mend || onLegacy) && names.some((name) => name.includes('\uFFFD'))
        ? await legacyNames(next.folder, names, mend)
        : undefined
    for (const name of legacy?.keys() ?? names) {
      if (++seen % ENTRIES_PER_BREATH === 0) await breathe()
      const [file, path] = [below(next.folder, legacy?.get(name) ?? name), next.prefix + name]
      if (MACHINE_MADE.has(name) || skip.includes(path)) continue
      if (typeof file !== 'string') onLegacy?.(path, file)
      const stats = lstatSync(file, { throwIfNoEntry: false })
      if (stats?.isDirectory()) pending.push({ folder: file, prefix: `${path}/` })
      else if (stats?.isFile()) found.push({ path, bytes: stats.size, modifiedAt: Math.round(stats.mtimeMs) })
      else onOther?.(path, stats)
    }
  }
  return found.sort((a, b) => (a.path < b.path ? -1 : 1))
}

function below(folder: string | Buffer, name: string | Buffer): string | Buffer {
  if (typeof folder === 'string' && typeof name === 'string') return folder + sep + name
  return Buffer.concat([folder, sep, name].map((part) => Buffer.from(part)))
}

/** A folder's entries by their readable names, each with its name on the disk. */
async function legacyNames(
  folder: string | Buffer,
  taken: string[],
  mend: boolean,
): Promise<Map<string, string | Buffer>> {
  const entries = new Map<string, string | Buffer>()
  for (const bytes of readdirSync(folder, { encoding: 'buffer' })) {
    const name = isUtf8(bytes) ? undefined : await decodeName(bytes).catch(() => undefined)
    // In some encodings a letter's second byte is a backslash, and a wrong guess would leave it.
    if (!name || /[/\\]/.test(name) || taken.includes(name) || entries.has(name))
      entries.set(bytes.toString(), bytes.toString())
    else {
      if (mend && existsSync(below(folder, bytes))) renameSync(below(folder, bytes), below(folder, name))
      entries.set(name, mend ? name : bytes)
    }
  }
  return entries
}

/** What Muster keeps for a project where its agents' paths do not reach. */
export const privateFolder = (home: string, projectId: string): string => join(home, 'workspace', 'private', projectId)

/** Where the command line keeps the options of a project's run. */
export const runNotesFile = (home: string, projectId: string): string => join(home, 'run-notes', `${projectId}.json`)

/** The rows of large CSV files, kept for later queries. */
export const tablesFolder = (home: string, projectId: string): string => join(privateFolder(home, projectId), 'tables')

/** The files of the playbooks that a project's agents have read. */
export const playbooksFolder = (home: string, projectId: string): string =>
  join(privateFolder(home, projectId), 'playbooks')
