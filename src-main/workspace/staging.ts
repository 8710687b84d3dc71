import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { contains } from './paths.ts'

const DAY_MS = 24 * 60 * 60_000

/** Where files are put together before they move into a project. It is on the same disk, so the move is atomic. */
export const stagingFolder = (home: string): string => join(home, 'workspace', 'staging')

/** Lends an empty folder, and removes it afterwards. */
export async function withScratch<Result>(home: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  await mkdir(stagingFolder(home), { recursive: true })
  const folder = await mkdtemp(ownPrefix(home, 'scratch'))
  try {
    return await work(folder)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The parsers read files, so bytes from elsewhere become one for a moment. */
export function withFile<Result>(
  home: string,
  content: Uint8Array,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  return withScratch(home, async (folder) => {
    await writeFile(join(folder, 'content'), content)
    return work(join(folder, 'content'))
  })
}

/**
 * Names something in the staging folder for this process, so that `leftovers` finds it if the process is killed.
 * `kind` has no hyphen.
 */
const ownPrefix = (home: string, kind: string): string => join(stagingFolder(home), `${kind}-${process.pid}-`)

/** Notes that this process has begun something on a project which must not be left half done. Gives the mark's path. */
export function leaveMark(home: string, kind: 'setup' | 'erase', projectId: string): string {
  mkdirSync(stagingFolder(home), { recursive: true })
  writeFileSync(ownPrefix(home, kind) + projectId, '')
  return ownPrefix(home, kind) + projectId
}

/** What ended processes left of a kind. A pid can be reused, but no work takes a day. */
export function leftovers(home: string, kind: string): { path: string; suffix: string }[] {
  return namesIn(stagingFolder(home)).flatMap((name) => {
    const [start, pid, suffix = ''] = name.split('-')
    const path = join(stagingFolder(home), name)
    return start === kind && (!isRunning(Number(pid)) || isOlder(path, 1)) ? { path, suffix } : []
  })
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

export const isOlder = (path: string, days: number): boolean =>
  (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - days * DAY_MS

/** Where a browser's files wait until they are attached. A draft that lists them outlives a restart, so they do too. */
export const uploadsFolder = (home: string): string => join(home, 'uploads')

/** Once an upload is attached, the project's copy is the only one. Any other original is the user's, and stays. */
export function dropUpload(home: string, original: string): void {
  if (contains(uploadsFolder(home), dirname(original))) rmSync(original, { recursive: true, force: true })
}
