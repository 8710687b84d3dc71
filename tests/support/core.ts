import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { DEFAULT_SETTINGS } from '../../src-main/contract/settings.ts'
import { insertProject, type NewProject } from '../../src-main/projects/projects.ts'
import { type Core, createLifecycle } from '../../src-main/store/core.ts'
import { openStore } from '../../src-main/store/open.ts'

/** A folder that is removed when the test ends. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
  return folder
}

/** A real store in a new data folder, for testing one layer without the ones above it. */
export async function testCore(env: Core['env'] = {}): Promise<Core> {
  const home = tempFolder()
  const store = await openStore(join(home, 'muster.db'))
  onTestFinished(() => void store.sqlite.close())
  return { store, home, env, lifecycle: createLifecycle(), live: () => {} }
}

export function addProject({ store }: Core, project: Partial<NewProject> = {}): string {
  return insertProject(store, DEFAULT_SETTINGS, { title: 'Test', mode: 'agents', ...project })
}
