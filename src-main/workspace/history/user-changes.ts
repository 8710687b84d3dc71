import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import type { Core } from '../../store/core.ts'
import { MACHINE_MADE, type Place, place, rootOf } from '../folder.ts'
import { versionText } from '../text.ts'
import type { UserEdit } from '../types.ts'
import { hashOf } from './history.ts'
import { dropVersion, moveVersions, versionsOf } from './versions.ts'

// What the user does to a job's files outside Muster: edit them and rename them.

export async function lastUserEdit(core: Core, at: Place): Promise<UserEdit | undefined> {
  const versions = versionsOf(core.store, at).filter(({ hash }) => hash !== null)
  const index = versions.findIndex(({ jobId }) => jobId === null)
  const [latest, edited] = [versions[0], versions[index]]
  const written = versions.slice(index).find(({ jobId }) => jobId !== null)
  if (!latest || !edited || !written || edited.hash === written.hash) return undefined
  const [before = '', after = '', now = ''] = await Promise.all(
    [written, edited, latest].map(({ id }) => versionText(core, at, id).catch(() => '')),
  )
  return { at: edited.at, before, after, now, isReplaced: latest.hash !== edited.hash }
}

/** The files of the same format, outside `inputs/`, `work/` and the clone, that hold the bytes with this hash. */
export function filesHolding({ store, home }: Core, at: Omit<Place, 'file'>, hash: string): string[] {
  const root = rootOf(home, at.projectId)
  const bytes = versionsOf(store, at).find((version) => version.hash === hash)?.bytes
  const holds = (path: string): boolean =>
    posix.extname(path) === posix.extname(at.path) &&
    statSync(join(root, path)).size === bytes &&
    hashOf(readFileSync(join(root, path))) === hash
  const below = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name)
      if (/^(inputs|work|repo)$/.test(path) || MACHINE_MADE.has(entry.name)) return []
      return entry.isDirectory() ? below(path) : entry.isFile() && holds(path) ? path : []
    })
  return existsSync(root) ? below('') : []
}

/** Gives a file's history its new name. If the file is still in the old place, it moves last in the transaction. */
export function moveFile({ store, home }: Core, from: Place, path: string): void {
  const to = place(home, from.projectId, path)
  const [latest] = versionsOf(store, from)
  if (latest?.hash === null) dropVersion(store, latest.id)
  moveVersions(store, from, to.path)
  store.changed('files', from.projectId)
  store.beforeCommit(`move ${from.file}`, () => {
    if (!existsSync(from.file) || existsSync(to.file)) return
    mkdirSync(dirname(to.file), { recursive: true })
    renameSync(from.file, to.file)
  })
}
