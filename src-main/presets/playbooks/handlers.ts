import { MusterError } from '../../contract/errors.ts'
import type { playbookDropMethods, PlaybookReading } from '../../contract/memory.ts'
import type { Handlers } from '../../contract/method.ts'
import { hashPlaybook, listPlaybooks, savePlaybook } from '../../memory/playbooks.ts'
import type { Core } from '../../store/core.ts'
import { hashOf } from '../../workspace/history/history.ts'
import { dropUpload } from '../../workspace/staging.ts'
import type { Found } from './read-playbooks.ts'

export function playbookDropHandlers({ store, home }: Core): Handlers<typeof playbookDropMethods> {
  const read = async (paths: string[]): Promise<Found> =>
    (await import('./read-playbooks.ts')).readPlaybooks(home, paths)

  function describe({ playbooks, leftOut }: Found): PlaybookReading {
    const kept = new Set(listPlaybooks(store).map(({ name }) => name))
    return {
      playbooks: playbooks.map(({ files, ...texts }) => ({
        ...texts,
        files: files.map(({ path }) => path),
        replaces: kept.has(texts.name),
      })),
      leftOut,
      hash: hashOf(playbooks.map(hashPlaybook).join()),
    }
  }

  return {
    'playbooks.read': async ({ paths }) => describe(await read(paths)),
    async 'playbooks.add'({ paths, hash }) {
      const found = await read(paths)
      const reading = describe(found)
      if (hash !== undefined && hash !== reading.hash)
        throw new MusterError('conflict', 'The files have changed since you looked at them.', 'Add them again.')
      store.write(() => found.playbooks.forEach((playbook) => savePlaybook(store, playbook)))
      for (const path of paths) dropUpload(home, path)
      return reading
    },
  }
}
