import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { lstat, mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname, join, parse } from 'node:path'
import { explain, isLocked, MusterError } from '../contract/errors.ts'
import type { Call } from '../contract/methods.ts'
import { addNotes, type OutFolder, readNotes } from './run-notes.ts'

const digest = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex')

/** Refuses a place for outputs that can never be a folder, before anything is paid for. */
export async function checkOutFolder(folder: string): Promise<void> {
  const found = await stat(folder).catch(() => undefined)
  if (!found && dirname(folder) !== folder) return checkOutFolder(dirname(folder))
  if (!found?.isDirectory()) throw new MusterError('invalid', `The outputs need a folder, and ${folder} is not one.`)
}

/** Notes where the project's outputs are copied to, from now on. */
export async function keepOutFolder({ home }: { home: string }, projectId: string, folder: string): Promise<void> {
  const { out } = await readNotes(home, projectId)
  await addNotes(home, projectId, { out: { folder, copies: out?.copies ?? {} } })
}

/** Copies the project's outputs and its patch, if it has a folder for them. Gives the copies' paths, and a sentence for each output left out. */
export async function copyOutputs(
  { call, home }: { call: Call; home: string },
  projectId: string,
): Promise<{ copied?: string[]; problems: string[] }> {
  const { out } = await readNotes(home, projectId)
  const problems: string[] = []
  if (!out) return { problems }
  const copies: Record<string, string> = {}
  const copy = async (path: string, locate: () => Promise<string | null>): Promise<void> => {
    try {
      const file = await locate()
      if (file === null) return
      if (!existsSync(file))
        throw new MusterError('not_found', "It is no longer in the project's folder.", 'Restore it under Versions.')
      const bytes = await readFile(file)
      copies[await writeBeside(join(out.folder, path), bytes, out)] = digest(bytes)
    } catch (error) {
      problems.push(`${path} was not copied. ${explain(error)}`)
    }
  }
  for (const { path } of await call('outputs.list', { projectId }))
    await copy(path, () => call('files.locate', { projectId, path }))
  await copy('changes.patch', async () => (await call('repo.get', { projectId })) && call('repo.patch', { projectId }))
  await addNotes(home, projectId, { out: { ...out, copies: { ...out.copies, ...copies } } })
  return { copied: Object.keys(copies), problems }
}

/** Replaces only this project's own, untouched copy that no program holds open. Beside any other file, the copy becomes `name (2).ext`. */
async function writeBeside(wanted: string, bytes: Buffer, { copies }: OutFolder): Promise<string> {
  const { dir, name, ext } = parse(wanted)
  await mkdir(dir, { recursive: true })
  for (let number = 1; ; number++) {
    const target = number === 1 ? wanted : join(dir, `${name} (${number})${ext}`)
    const found = await lstat(target).catch(() => undefined)
    const existing = found?.isFile() ? digest(await readFile(target)) : undefined
    if (existing === digest(bytes)) return target
    if (found && (!existing || existing !== copies[target])) continue
    try {
      await writeFile(target, bytes, { flag: found ? 'w' : 'wx' })
      return target
    } catch (error) {
      if (!found || !isLocked(error)) throw error
    }
  }
}
