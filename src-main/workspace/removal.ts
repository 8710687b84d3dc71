import { rmSync } from 'node:fs'
import { chmod, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { projectFolder } from '../projects/projects.ts'
import { newId } from '../store/ids.ts'
import { privateFolder, runNotesFile } from './folder.ts'
import { leaveMark, namesIn, stagingFolder } from './staging.ts'

/** Removes a file or a folder, also one that a toolchain has made read-only, as Go does with its modules. */
export async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 })
  await remove().catch(() => unlock(path).then(remove))
}

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700).catch(() => {})
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => []))
    if (entry.isDirectory()) await unlock(join(folder, entry.name))
}

/** Removes all that the data folder holds of a project outside the database. */
export async function removeFolders(home: string, projectId: string): Promise<void> {
  const staged = namesIn(stagingFolder(home)).filter((name) => name.startsWith(`${projectId}-`))
  const places = [
    projectFolder(home, projectId),
    projectFolder(home, projectId, true),
    privateFolder(home, projectId),
    runNotesFile(home, projectId),
    ...staged.map((name) => join(stagingFolder(home), name)),
  ]
  for (const place of places) await removeTree(place)
}

/** `create` fills a new project's folders and then adds its rows. If it fails or is killed, the folders are removed. */
export async function withNewProject(home: string, create: (id: string) => Promise<void>): Promise<string> {
  const id = newId()
  const mark = leaveMark(home, 'setup', id)
  try {
    await create(id)
    return id
  } catch (error) {
    await removeFolders(home, id)
    throw error
  } finally {
    rmSync(mark, { force: true })
  }
}

/** Lends the id of a project that never comes to be, and removes its folders afterwards. */
export async function withTrialProject<Result>(home: string, work: (id: string) => Promise<Result>): Promise<Result> {
  const id = newId()
  const mark = leaveMark(home, 'setup', id)
  try {
    return await work(id)
  } finally {
    await removeFolders(home, id)
    rmSync(mark, { force: true })
  }
}
