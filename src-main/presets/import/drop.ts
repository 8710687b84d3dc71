import { opendir, readFile, stat } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { DROP_LIMITS } from '../../contract/presets.ts'

export interface DroppedFile {
  /** Absolute. */
  path: string
  /** What messages call it: its path from what was dropped, with forward slashes. */
  name: string
  /** The user chose this very file, and not a folder that happens to hold it. */
  chosen: boolean
  bytes: number
}

export interface SourceFile extends DroppedFile {
  text: string
}

/** Version control, packages and caches, which would fill the limit in any real checkout. */
const CLUTTER = /^(\.(?!claude$|github$).*|node_modules|venv|env|site-packages|__pycache__|__MACOSX)$/i
const FOLDER_LIMIT = 1000
const ENTRY_LIMIT = DROP_LIMITS.files + FOLDER_LIMIT

/** The files of a drop, each folder's in the order of their names. None is opened yet. */
export async function listDrop(paths: string[]): Promise<DroppedFile[]> {
  const files = new Map<string, DroppedFile>()
  const folders = new Set<string>()

  async function visit(entries: [path: string, name: string][], chosen: boolean): Promise<void> {
    if (entries.length > ENTRY_LIMIT) throw tooMany(`${DROP_LIMITS.files} files`)
    const stats = await Promise.all(
      entries.map(([path]) =>
        stat(path, { bigint: true }).catch((error: unknown) => {
          if (chosen) throw unreadable(path, error)
        }),
      ),
    )
    for (const [index, [path, name]] of entries.entries()) {
      const found = stats[index]
      if (found?.isFile()) files.set(path, { path, name, chosen, bytes: Number(found.size) })
      if (files.size > DROP_LIMITS.files) throw tooMany(`${DROP_LIMITS.files} files`)
      // Links are followed, as agent folders are often made of them, but no folder is entered twice.
      if (!found?.isDirectory() || folders.has(`${found.dev}:${found.ino}`)) continue
      if (folders.add(`${found.dev}:${found.ino}`).size > FOLDER_LIMIT) throw tooMany(`${FOLDER_LIMIT} folders`)
      await visit(
        (await entriesOf(path)).map((entry) => [join(path, entry), `${name}/${entry}`]),
        false,
      )
    }
  }

  await visit(
    paths.map((path) => [resolve(path), basename(resolve(path))]),
    true,
  )
  return [...files.values()]
}

async function entriesOf(folder: string): Promise<string[]> {
  const names: string[] = []
  const entries = await opendir(folder).catch((error: unknown) => Promise.reject(unreadable(folder, error)))
  for await (const { name } of entries) {
    if (!CLUTTER.test(name)) names.push(name)
    if (names.length > ENTRY_LIMIT) break
  }
  return names.sort()
}

export function checkSize({ name, bytes }: DroppedFile): void {
  if (bytes <= DROP_LIMITS.megabytes * 1024 * 1024) return
  throw new MusterError(
    'limit',
    `${name} is larger than ${DROP_LIMITS.megabytes} MB, the limit for a team file or a SKILL.md.`,
    'Leave it out, or make it smaller.',
  )
}

export async function readSource(file: DroppedFile): Promise<SourceFile> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file.path))
    return { ...file, text: text.replace(/\r\n?/g, '\n') }
  } catch (error) {
    throw unreadable(file.name, error)
  }
}

function tooMany(limit: string): MusterError {
  return new MusterError(
    'limit',
    `This drop holds more than ${limit}.`,
    'Choose only the folder with the team, such as config or .claude/agents.',
  )
}

export function unreadable(name: string, error: unknown): MusterError {
  const { code, message } = error as NodeJS.ErrnoException
  if (code === 'ENOENT') return new MusterError('invalid', `${name} does not exist.`, 'Check the path.')
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new MusterError('invalid', `${name} is not UTF-8 text.`, 'Save it as UTF-8, then try again.')
  }
  return new MusterError('invalid', `${name} cannot be read: ${message}`)
}
