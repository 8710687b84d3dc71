import { constants } from 'node:fs'
import { copyFile, mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname, join, parse } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Session } from './session.ts'

/** Refuses an `--out` that can never be a folder, before anything is paid for. */
export async function checkOutFolder(folder: string): Promise<void> {
  const found = await stat(folder).catch(() => undefined)
  if (!found && dirname(folder) !== folder) return checkOutFolder(dirname(folder))
  if (!found?.isDirectory()) throw new MusterError('invalid', `--out needs a folder, and ${folder} is not one.`)
}

/** The `--out` of a project: the one given now, which is kept for `continue`, or else the one that was kept. */
export async function outFolderOf({ home }: Session, projectId: string, given?: string): Promise<string | undefined> {
  const note = join(home, 'out-folders', projectId)
  if (given === undefined) return readFile(note, 'utf8').catch(() => undefined)
  await mkdir(dirname(note), { recursive: true })
  await writeFile(note, given)
  return given
}

/** Copies the project's outputs to `folder`, and gives the copies' paths. */
export async function copyOutputs({ call }: Session, projectId: string, folder: string): Promise<string[]> {
  const copies: string[] = []
  for (const { path } of await call('outputs.list', { projectId })) {
    copies.push(await copyBeside(await call('files.locate', { projectId, path }), join(folder, path)))
  }
  return copies
}

/** Never replaces a file: where the name is taken by something else, the copy becomes `name (2).ext`. */
async function copyBeside(source: string, wanted: string): Promise<string> {
  const { dir, name, ext } = parse(wanted)
  await mkdir(dir, { recursive: true })
  for (let number = 1; ; number++) {
    const target = number === 1 ? wanted : join(dir, `${name} (${number})${ext}`)
    try {
      await copyFile(source, target, constants.COPYFILE_EXCL)
      return target
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      const existing = await readFile(target).catch(() => undefined)
      if (existing?.equals(await readFile(source))) return target
    }
  }
}
