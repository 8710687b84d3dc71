import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { AsyncEntry } from '@napi-rs/keyring'
import writeFileAtomic from 'write-file-atomic'
import type { Core } from '../../store/core.ts'

/** Secrets by name, outside the database: in the OS keychain, or in owner-only files where there is none. */
export interface Keys {
  /** Where a new one would go. */
  storage: () => Promise<'keychain' | 'file'>
  /** Undefined if there is none, or the keychain is locked. */
  get: (name: string) => Promise<string | undefined>
  set: (name: string, value: string) => Promise<void>
  remove: (name: string) => Promise<void>
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24)

export function createKeys({ home, env }: Pick<Core, 'home' | 'env'>): Keys {
  const folder = join(home, 'keys')
  const fileOf = (name: string): string => join(folder, digest(name))

  /** Undefined where there is no keychain, or it refuses. */
  async function inKeychain<Result>(
    name: string,
    work: (entry: AsyncEntry) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (env.MUSTER_KEYS === 'file') return undefined
    try {
      const { AsyncEntry } = await import('@napi-rs/keyring')
      // The default on Linux falls back to the kernel's keyring, which forgets everything at a restart.
      return await work(new AsyncEntry('Muster', `${name} ${digest(home)}`, { linux: { store: 'secret-service' } }))
    } catch {
      return undefined
    }
  }

  return {
    storage: async () =>
      (await inKeychain('probe', (entry) => entry.getPassword().then(() => 'keychain' as const))) ?? 'file',
    async get(name) {
      if (existsSync(fileOf(name))) return readFile(fileOf(name), 'utf8')
      return (await inKeychain(name, (entry) => entry.getPassword())) ?? undefined
    },
    async set(name, value) {
      const kept = await inKeychain(name, (entry) => entry.setPassword(value).then(() => true))
      if (kept) return rm(fileOf(name), { force: true })
      await mkdir(folder, { recursive: true, mode: 0o700 })
      await writeFileAtomic(fileOf(name), value, { mode: 0o600 })
    },
    async remove(name) {
      await rm(fileOf(name), { force: true })
      await inKeychain(name, (entry) => entry.deletePassword())
    },
  }
}
