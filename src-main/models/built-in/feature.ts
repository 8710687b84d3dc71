import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Handlers } from '../../contract/method.ts'
import type { builtInMethods, ModelChoice } from '../../contract/models.ts'
import type { Core, Feature } from '../../store/core.ts'
import { userPath } from '../../store/user-path.ts'
import { variable } from '../connections/environment.ts'
import type { ModelService } from '../models.ts'
import { download, partOf, sizeOf } from './download.ts'
import { addModelFile, assertWholeModel, downloadFolder, modelFiles, removeModelFile } from './files.ts'
import { memoryGb } from './memory.ts'
import { type Recommendation, RECOMMENDED } from './recommended.ts'

export function builtInFeature(services: Core & { models: ModelService }): Feature<Handlers<typeof builtInMethods>> {
  const { store, home, env, live, models } = services
  const downloads = new Map<string, { stop: AbortController; done: Promise<ModelChoice | null> }>()
  const targetOf = ({ name }: Recommendation): string => join(downloadFolder(home), `${name}.gguf`)
  const announce = (): void => store.write(() => store.changed('connections'))

  async function fetchModel(model: Recommendation, signal: AbortSignal): Promise<ModelChoice | null> {
    const target = targetOf(model)
    try {
      if (!existsSync(target)) {
        await download({
          http: models.http,
          hub: variable(env, 'HF_ENDPOINT')?.replace(/\/+$/, '') ?? 'https://huggingface.co',
          repo: model.repo,
          target,
          signal,
          backoffMs: models.patience.backoffMs,
          onProgress: (label, done, total) =>
            live({ type: 'progress', ref: `download:${model.id}`, label, done, total }),
        })
      }
      return addModelFile(services, target)
    } catch (error) {
      if (signal.aborted) return null
      throw error
    }
  }

  async function pause(id: string): Promise<void> {
    const running = downloads.get(id)
    running?.stop.abort()
    await running?.done.catch(() => {})
  }

  return {
    handlers: {
      'builtIn.get'() {
        const best = RECOMMENDED.findLast((model) => model.memoryGb <= memoryGb()) ?? RECOMMENDED[0]
        const recommended = RECOMMENDED.map((model) => ({
          ...model,
          best: model === best,
          path: targetOf(model),
          partialBytes: sizeOf(partOf(targetOf(model))),
          downloading: downloads.has(model.id),
        }))
        return { memoryGb: memoryGb(), recommended, files: modelFiles(services) }
      },
      'builtIn.download'({ id }) {
        const model = RECOMMENDED.find((one) => one.id === id)
        const known = RECOMMENDED.map((one) => one.id).join(', ')
        if (!model)
          throw new MusterError('not_found', `There is no recommended model "${id}".`, `Choose from ${known}.`)
        let running = downloads.get(id)
        if (!running) {
          const stop = new AbortController()
          const done = fetchModel(model, stop.signal).finally(() => {
            downloads.delete(id)
            announce()
          })
          downloads.set(id, (running = { stop, done }))
          announce()
        }
        return running.done
      },
      'builtIn.pause': ({ id }) => pause(id),
      async 'builtIn.add'({ path }) {
        await assertWholeModel(userPath(path))
        return addModelFile(services, userPath(path))
      },
      async 'builtIn.remove'({ path }) {
        const model = RECOMMENDED.find((one) => targetOf(one) === path)
        if (model) {
          await pause(model.id)
          await rm(partOf(path), { force: true })
        }
        models.builtIn.runtime.unload(path)
        await removeModelFile(services, path)
      },
    },
    async close() {
      models.builtIn.runtime.unload()
      await Promise.all([...downloads.keys()].map(pause))
    },
  }
}
