import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isLocked, MusterError } from '../../contract/errors.ts'
import { liveProjectRow } from '../../projects/projects.ts'
import type { Core } from '../../store/core.ts'
import { type Place, stampOf, statFile } from '../folder.ts'
import { isUnder } from '../paths.ts'
import { stampSeen } from '../reads.ts'
import { stagingFolder } from '../staging.ts'
import type { Author } from '../types.ts'
import { addVersion, dropVersion, type Version, versionsOf } from './versions.ts'

/** A virus scanner or a program that is saving lets go of a file within moments. */
const WAITS_MS = [50, 150, 400, 1400]

export interface Change {
  /** Null removes the file. */
  content: Buffer | null
  source?: string | null
  script?: string
  author: Author
  once?: string
  force?: boolean
}

export const hashOf = (content: Buffer | string): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 32)

/** Tries again for a while if another program holds the file. The first try happens at once. */
export async function applyPatiently(core: Core, at: Place, change: Change): Promise<void> {
  for (const wait of WAITS_MS) {
    try {
      return applyChange(core, at, change)
    } catch (error) {
      if (!isLocked(error)) throw error
      await sleep(wait)
    }
  }
  applyChange(core, at, change)
}

/**
 * A change is staged outside the project, committed as a version, and only then moved into place. A crash before the
 * commit has changed nothing, and after it the staged file tells `catchUp` that the move is still due.
 */
function applyChange(core: Core, at: Place, change: Change): void {
  const { store, home } = core
  const { content, author, once, source, script } = change
  const hash = content && hashOf(content)
  const staged = store.write(() => {
    liveProjectRow(store, at.projectId)
    const versions = catchUp(core, at)
    const [current] = versions
    if (once !== undefined && versions.some((version) => version.once === once)) return undefined
    // A new script is worth a version even where it writes the same bytes, since the next change starts from it.
    if ((current?.hash ?? null) === hash && !script && (!author || author.jobId === current?.jobId)) return undefined
    const stats = current?.hash ? statFile(at) : undefined
    if (current && stats && author && !change.force) assertUpToDate(core, at, { author, current, stats })

    const file = stagedFile(home, at, hash)
    if (!stats) mkdirSync(dirname(at.file), { recursive: true })
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content ?? '', { mode: stats?.mode })
    const id = addVersion(store, { ...at, ...author, once, hash, source, script, content })
    store.changed('files', at.projectId)
    if (isUnder(at.path, 'repo')) store.changed('repo', at.projectId)
    return { file, id }
  })
  if (!staged) return
  try {
    moveIntoPlace(staged.file, at, hash)
  } catch (error) {
    // Another process's `catchUp` may have made the move.
    if (existsSync(staged.file)) {
      // The writer hears that the change failed, so it must not take effect later.
      dropVersion(store, staged.id)
      rmSync(staged.file)
      throw error
    }
  }
  core.lifecycle.emit('files', at.projectId, at.path)
}

/** Makes the history and the disk agree, and gives the history, newest first. Call it inside a transaction. */
export function catchUp({ store, home }: Core, at: Place, author: Author = null): Version[] {
  const versions = versionsOf(store, at)
  const [latest, previous] = versions
  const stats = statFile(at)
  const content = stats ? readFileSync(at.file) : null
  const hash = content && hashOf(content)
  if (hash === (latest?.hash ?? null)) return versions

  const staged = latest && stagedFile(home, at, latest.hash)
  if (staged && existsSync(staged)) {
    if (hash === (previous?.hash ?? null)) {
      mkdirSync(dirname(at.file), { recursive: true })
      moveIntoPlace(staged, at, latest.hash)
      return versions
    }
    // The user has changed the file since, and the later change stands.
    rmSync(staged)
  }
  addVersion(store, { ...at, ...author, hash, content }, stats && Math.round(stats.mtimeMs))
  return versionsOf(store, at)
}

function assertUpToDate(
  { store }: Core,
  { projectId, path }: Place,
  { author, current, stats }: { author: NonNullable<Author>; current: Version; stats: Stats },
): void {
  if (current.jobId === author.jobId || (author.taskKey !== null && current.taskKey === author.taskKey)) return
  const seen = stampSeen(store, { projectId, source: path, jobId: author.jobId })
  if (seen === stampOf(stats) || (seen === undefined && current.jobId === null)) return
  const other = current.taskKey === null ? 'Another job' : `The task "${current.taskKey}"`
  throw new MusterError(
    'conflict',
    current.jobId === null
      ? `${path} has changed since you read it.`
      : `${other} wrote ${path}, and you have not read that version.`,
    'Read it with files_read and make your change on top of it, or use another name.',
  )
}

function stagedFile(home: string, { projectId, path }: Place, hash: string | null): string {
  return join(stagingFolder(home), `${projectId}-${hashOf(`${path}\n${hash}`)}`)
}

function moveIntoPlace(staged: string, at: Place, hash: string | null): void {
  if (hash !== null) return renameSync(staged, at.file)
  rmSync(at.file, { force: true })
  rmSync(staged)
}
