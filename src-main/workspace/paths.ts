import { isAbsolute, posix, relative, sep } from 'node:path'
import { MusterError } from '../contract/errors.ts'
import { clip } from '../contract/format.ts'

const ABSOLUTE = /^(\/|~(\/|$)|[a-z]:|[a-z]+:\/)/i
const CONTROL = /\p{Cc}/u
/** Windows reads these as devices, as streams or as another file's name. */
const WINDOWS_SPECIAL = /[<>:"|?*]|[. ](\/|$)|~\d|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i

/** The normalised path of something inside a project's folder. Throws `forbidden` for any other. */
export function cleanPath(path: string): string {
  const clean = posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '')
  if (clean === '.' || clean === '..' || clean.startsWith('../') || ABSOLUTE.test(clean)) throw outside(path)
  if (CONTROL.test(clean) || (process.platform === 'win32' && WINDOWS_SPECIAL.test(clean))) {
    throw new MusterError(
      'forbidden',
      `${JSON.stringify(clip(path, 200))} cannot be a file's name.`,
      'Use a plain name.',
    )
  }
  return clean
}

export function outside(path: string): MusterError {
  return new MusterError(
    'forbidden',
    `"${clip(path, 200)}" is not a path inside the project's folder.`,
    'Use a relative path such as work/notes.md.',
  )
}

/** Many disks ignore letter case, so `Inputs/` counts as `inputs/` on all of them. */
export function isUnder(path: string, folder: 'inputs' | 'work' | 'repo'): boolean {
  return `${path.toLowerCase()}/`.startsWith(`${folder}/`)
}

/** `path` is clean. With `scratch`, only `work/` and a repository's clone may change. */
export function assertWritable(path: string, scratch = false): void {
  const instead = `work/${posix.basename(path)}`
  if (isUnder(path, 'inputs')) {
    throw new MusterError(
      'forbidden',
      "inputs/ holds the user's files and is read only.",
      `Write to ${instead} instead.`,
    )
  }
  if (/(^|\/)\.git(\/|$)/i.test(path)) throw new MusterError('forbidden', "Git's own files cannot be changed.")
  if (/^(work|repo)$/i.test(path)) throw new MusterError('invalid', `${path} is a folder.`, 'Name a file inside it.')
  if (scratch && !isUnder(path, 'work') && !isUnder(path, 'repo')) {
    throw new MusterError(
      'forbidden',
      'This task may write only under work/, because later tasks build on it.',
      `Write to ${instead} instead, or give the content as your reply.`,
    )
  }
}

/** Whether the absolute path `file` is `folder` or lies below it. */
export function contains(folder: string, file: string): boolean {
  const way = relative(folder, file)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}
