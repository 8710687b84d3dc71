import { statfsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { create, extract, type ReadEntry } from 'tar'
import { isDiskFull, MusterError } from '../../contract/errors.ts'
import { cleanPath } from '../../workspace/paths.ts'

// An archive is a gzipped tar file with these entries, so any system can open it without Muster.

export const DATABASE = 'project.db'
export const FILES = 'files'
/** The project's look, and the pictures that its models were shown. The rest of its private folder stays behind. */
export const PRIVATE = ['look', 'pictures']

const MOST_FILES = 200_000
const MOST_BYTES = 20 * 1024 ** 3
const TOO_LARGE = 'An archive holds at most 200,000 files and 20 GB.'

export const damaged = (file: string): MusterError =>
  new MusterError(
    'invalid',
    `${basename(file)} is not an archive of a Muster project, or it is damaged.`,
    'Export the project again.',
  )

export function assertFits(files: number, bytes: number): void {
  if (files > MOST_FILES || bytes > MOST_BYTES) throw new MusterError('limit', TOO_LARGE)
}

export function pack(folder: string, file: string): Promise<void> {
  return create({ file, cwd: folder, gzip: true, portable: true, strict: true }, [DATABASE, FILES, ...PRIVATE])
}

/** Whether this names a file inside a folder, on this system, and none of git's, whose settings can name programs. */
export function isPlainPath(path: string): boolean {
  try {
    return cleanPath(path) === path && !/(^|\/)\.git(\/|$)/i.test(path)
  } catch {
    return false
  }
}

/** Refuses the whole archive at its first link, device, stray path or byte too many. */
export async function unpack(file: string, folder: string): Promise<void> {
  const { bavail, bsize } = statfsSync(dirname(folder))
  const total = { files: 0, bytes: 0 }

  function isWanted(entry: ReadEntry): boolean {
    assertFits(++total.files, (total.bytes += entry.size))
    if (total.bytes > bavail * bsize)
      throw new MusterError('limit', `The disk has no room for ${basename(file)}.`, 'Free some space.')
    if (entry.type === 'Directory') return false
    const isKnown = entry.path === DATABASE || [FILES, ...PRIVATE].some((top) => entry.path.startsWith(`${top}/`))
    if (entry.type !== 'File' || !isKnown) throw damaged(file)
    if (!isPlainPath(entry.path))
      throw new MusterError('invalid', `The archive holds ${JSON.stringify(entry.path)}, which cannot be a file here.`)
    entry.mode = (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644
    return true
  }

  // The limits above count the bytes themselves, and a file of one repeated line is no attack.
  const options = { strict: true, preserveOwner: false, maxDecompressionRatio: Infinity }
  await extract({ ...options, file, cwd: folder, filter: (_, entry) => isWanted(entry) }).catch((error: unknown) => {
    throw error instanceof MusterError || isDiskFull(error) ? error : damaged(file)
  })
}
