import { hash } from 'node:crypto'
import { lstat, mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname, join, parse } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Session } from './session.ts'

/** What is kept of a project's `--out`, for `continue`. */
export interface OutFolder {
  folder: string
  /** The digest of each copy, by its path. */
  copies: Record<string, string>
}

const noteOn = (home: string, projectId: string): string => join(home, 'out-folders', `${projectId}.json`)
const digest = (bytes: Buffer): string => hash('sha256', bytes)

/** Refuses an `--out` that can never be a folder, before anything is paid for. */
export async function checkOutFolder(folder: string): Promise<void> {
  const found = await stat(folder).catch(() => undefined)
  if (!found && dirname(folder) !== folder) return checkOutFolder(dirname(folder))
  if (!found?.isDirectory()) throw new MusterError('invalid', `--out needs a folder, and ${folder} is not one.`)
}

/** The `--out` of a project: the one given now, or else the one that was kept. */
export async function outFolderOf(
  { home }: Session,
  projectId: string,
  given?: string,
): Promise<OutFolder | undefined> {
  const kept = await readFile(noteOn(home, projectId), 'utf8')
    .then((text) => JSON.parse(text) as OutFolder)
    .catch(() => undefined)
  return given === undefined ? kept : keep(home, projectId, { folder: given, copies: kept?.copies ?? {} })
}

async function keep(home: string, projectId: string, out: OutFolder): Promise<OutFolder> {
  await mkdir(dirname(noteOn(home, projectId)), { recursive: true })
  await writeFile(noteOn(home, projectId), JSON.stringify(out))
  return out
}

/** Copies the project's outputs, and gives the copies' paths. */
export async function copyOutputs({ call, home }: Session, projectId: string, out: OutFolder): Promise<string[]> {
  const copies: Record<string, string> = {}
  for (const { path } of await call('outputs.list', { projectId })) {
    const bytes = await readFile(await call('files.locate', { projectId, path }))
    copies[await writeBeside(join(out.folder, path), bytes, out)] = digest(bytes)
  }
  await keep(home, projectId, { ...out, copies })
  return Object.keys(copies)
}

/** Replaces only this project's own, untouched copy. Beside any other file, the copy becomes `name (2).ext`. */
async function writeBeside(wanted: string, bytes: Buffer, { copies }: OutFolder): Promise<string> {
  const { dir, name, ext } = parse(wanted)
  await mkdir(dir, { recursive: true })
  for (let number = 1; ; number++) {
    const target = number === 1 ? wanted : join(dir, `${name} (${number})${ext}`)
    const found = await lstat(target).catch(() => undefined)
    const existing = found?.isFile() ? digest(await readFile(target)) : undefined
    if (existing === digest(bytes)) return target
    if (found && (!existing || existing !== copies[target])) continue
    await writeFile(target, bytes, { flag: found ? 'w' : 'wx' })
    return target
  }
}
