import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Call } from '../../contract/methods.ts'
import type { Preset } from '../../contract/presets.ts'

/** What `--team` names: a preset of the library, or else a file or folder, read as a drop would be. */
export async function resolveTeam(call: Call, nameOrPath: string): Promise<Preset> {
  const read = async (): Promise<Preset> => (await call('presets.read', { paths: [resolve(nameOrPath)] })).preset
  // A name comes first, so that a folder called `data` or `research` in the working directory does not hide its preset.
  try {
    return (await call('presets.find', { name: nameOrPath })).preset
  } catch (error) {
    if (existsSync(nameOrPath) || /[\\/]|\.(json|jsonc|ya?ml|md)$/i.test(nameOrPath)) return read()
    throw error
  }
}
