import { constants, existsSync, statSync } from 'node:fs'
import { copyFile, cp, mkdir, rename, rm } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { runningJobs } from '../../jobs/queue/queue.ts'
import { projectRow } from '../../projects/projects.ts'
import type { Core } from '../../store/core.ts'
import { newId } from '../../store/ids.ts'
import { openStore } from '../../store/open.ts'
import { privateFolder, rootOf, walk } from '../../workspace/folder.ts'
import { withScratch } from '../../workspace/staging.ts'
import { assertFits, DATABASE, FILES, isPlainPath, pack, PRIVATE } from './pack.ts'
import { copyRows, stripRights, withAttached } from './rows.ts'

interface Request {
  projectId: string
  path: string
  replace: boolean
}

export async function exportProject({ store, home }: Core, { projectId, path, replace }: Request): Promise<void> {
  const { title } = projectRow(store, projectId)
  const target = resolve(path)
  if (runningJobs(store, projectId).length > 0)
    throw new MusterError('conflict', `"${title}" is at work.`, 'Pause it, or wait until it has finished.')
  if (!statSync(dirname(target), { throwIfNoEntry: false })?.isDirectory())
    throw new MusterError('not_found', `There is no folder ${dirname(target)}.`, 'Check the path.')
  if (!replace && existsSync(target))
    throw new MusterError('invalid', `${target} exists already.`, 'Name another file.')

  await withScratch(home, async (scratch) => {
    await writeDatabase(store.sqlite.name, join(scratch, DATABASE), projectId)
    const root = rootOf(home, projectId)
    const files = await walk(root, '', { mendNames: true })
    assertFits(
      files.length,
      files.reduce((sum, { bytes }) => sum + bytes, 0),
    )
    for (const folder of [FILES, ...PRIVATE]) await mkdir(join(scratch, folder))
    for (const file of files) {
      if (!isPlainPath(file.path))
        throw new MusterError('invalid', `${JSON.stringify(file.path)} cannot be a name in an archive.`, 'Rename it.')
      const copy = join(scratch, FILES, file.path)
      await mkdir(dirname(copy), { recursive: true })
      await copyFile(join(root, file.path), copy, constants.COPYFILE_FICLONE)
    }
    for (const name of PRIVATE) {
      const folder = join(privateFolder(home, projectId), name)
      if (existsSync(folder)) await cp(folder, join(scratch, name), { recursive: true })
    }
    // An archive that was cut off never has the name of a whole one.
    const unfinished = `${target}.${newId()}.part`
    await pack(scratch, unfinished)
      .then(() => rename(unfinished, target))
      .finally(() => rm(unfinished, { force: true }))
  })
}

async function writeDatabase(source: string, file: string, projectId: string): Promise<void> {
  const { sqlite } = await openStore(file)
  try {
    const copy = sqlite.transaction(() => {
      copyRows(sqlite, projectId)
      sqlite.exec('replace into people select * from other.people where id in (select personId from main.tasks)')
      stripRights(sqlite)
    })
    withAttached(sqlite, source, copy)
    // What was stripped would otherwise stay in the file's free space.
    sqlite.exec('pragma journal_mode = delete; vacuum')
  } finally {
    sqlite.close()
  }
}
