import { existsSync, statSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { BUILT_IN, type ModelChoice, type ModelFile } from '../../contract/models.ts'
import type { Core } from '../../store/core.ts'
import { queryBuilder } from '../../store/query.ts'
import { readSettings, writeSettings } from '../../store/settings.ts'
import { userPath } from '../../store/user-path.ts'
import type { ModelTables } from '../tables.ts'

const db = queryBuilder<ModelTables>()

export const downloadFolder = (home: string): string => join(home, 'models')

/** The user's model files, without those that have been moved or deleted. */
export function modelFiles({ store, home }: Core): ModelFile[] {
  return store
    .all(db.selectFrom('modelFiles').select('path').orderBy('path'))
    .filter(({ path }) => existsSync(path))
    .map(({ path }) => ({ path, bytes: statSync(path).size, downloaded: dirname(path) === downloadFolder(home) }))
}

export async function assertGguf(path: string): Promise<void> {
  const magic = Buffer.alloc(4)
  const file = await open(path).catch(() => {
    throw new MusterError('not_found', `The model file ${path} is missing or cannot be read.`, 'Choose it again.')
  })
  await file.read(magic).catch(() => {})
  await file.close()
  if (magic.toString() !== 'GGUF') {
    throw new MusterError('invalid', `${path} is not a GGUF model file.`, 'Choose a file that ends in .gguf.')
  }
}

/** The file stays where it is. It becomes the default model if there is none. */
export async function addModelFile({ store }: Core, given: string): Promise<ModelChoice> {
  const choice = { connectionId: BUILT_IN, model: userPath(given) }
  await assertGguf(choice.model)
  store.write(() => {
    store.run(db.replaceInto('modelFiles').values({ path: choice.model }))
    if (!readSettings(store).model) writeSettings(store, { model: choice })
    store.changed('connections')
  })
  return choice
}

/** Deletes only what Muster downloaded. */
export async function removeModelFile(core: Core, path: string): Promise<void> {
  const { store } = core
  if (modelFiles(core).some((file) => file.path === path && file.downloaded))
    await rm(path, { maxRetries: 5, recursive: true })
  store.write(() => {
    store.run(db.deleteFrom('modelFiles').where('path', '=', path))
    if (readSettings(store).model?.model === path) writeSettings(store, { model: null })
    store.changed('connections')
  })
}
