import { existsSync, statSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { BUILT_IN, type ModelChoice, type ModelFile } from '../../contract/models.ts'
import type { Core } from '../../store/core.ts'
import { queryBuilder } from '../../store/query.ts'
import { readSettings, writeSettings } from '../../store/settings.ts'
import type { ModelTables } from '../tables.ts'

const READING_MS = 30_000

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

/** Reads the file's whole table of contents, so that a stub or a download that broke off is never offered. */
export async function assertWholeModel(path: string): Promise<void> {
  await assertGguf(path)
  const { readGgufFileInfo } = await import('node-llama-cpp')
  const { size } = statSync(path)
  const options = {
    sourceType: 'filesystem',
    spliceSplitFiles: false,
    logWarnings: false,
    signal: AbortSignal.timeout(READING_MS),
  } as const
  const info = await readGgufFileInfo(path, options).catch(() => undefined)
  const tensors = info?.tensorInfo ?? []
  // The first file of a split model may hold no weights.
  const hasWeights = tensors.length > 0 || 'split' in (info?.metadata ?? {})
  if (!info?.metadata.general?.architecture || !hasWeights || tensors.some(({ fileOffset }) => fileOffset >= size))
    throw new MusterError('invalid', `${path} is damaged or incomplete, so it cannot be a model.`, 'Download it again.')
}

/** The file stays where it is. It becomes the default model if there is none. */
export function addModelFile({ store }: Core, path: string): ModelChoice {
  const choice = { connectionId: BUILT_IN, model: path }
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
