import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { projectFolder } from '../projects/projects.ts'
import type { Core } from '../store/core.ts'
import { MACHINE_MADE } from './folder.ts'

const QUIET_MS = 100

export interface Watchers {
  /** Counted, since several views may show one project. Resolves once changes are being noticed. */
  watch: (projectId: string) => Promise<void>
  unwatch: (projectId: string) => Promise<void>
  /** Stops at once, whoever is watching. */
  drop: (projectId: string) => Promise<void>
  close: () => Promise<void>
}

export function createWatchers({ store, home, lifecycle }: Core): Watchers {
  const watched = new Map<string, { views: number; watcher: Promise<FSWatcher> }>()
  const timers = new Map<string, NodeJS.Timeout>()

  function announce(projectId: string): void {
    if (timers.has(projectId) || !watched.has(projectId)) return
    const timer = setTimeout(() => {
      timers.delete(projectId)
      try {
        store.write(() => store.changed('files', projectId))
        lifecycle.emit('files', projectId)
      } catch {
        // On a full disk the view stays as it is, and the work that cannot go on reports the cause.
      }
    }, QUIET_MS)
    timers.set(projectId, timer)
  }

  async function start(projectId: string): Promise<FSWatcher> {
    const root = projectFolder(home, projectId)
    await mkdir(root, { recursive: true })
    const { watch } = await import('chokidar')
    const watcher = watch(root, {
      ignoreInitial: true,
      followSymlinks: false,
      awaitWriteFinish: { stabilityThreshold: 200, pollInterval: 50 },
      // A clone can hold more files than the system has watches.
      ignored: (file) => MACHINE_MADE.has(basename(file)) || join(file) === join(root, 'repo'),
    })
    // A folder that cannot be watched still shows its files whenever it is opened.
    watcher.on('all', () => announce(projectId)).on('error', () => {})
    await new Promise<void>((resolve) => watcher.once('ready', resolve))
    return watcher
  }

  async function drop(projectId: string): Promise<void> {
    const entry = watched.get(projectId)
    watched.delete(projectId)
    clearTimeout(timers.get(projectId))
    timers.delete(projectId)
    await entry?.watcher.then((watcher) => watcher.close()).catch(() => {})
  }

  return {
    async watch(projectId) {
      const entry = watched.get(projectId) ?? { views: 0, watcher: start(projectId) }
      watched.set(projectId, entry)
      entry.views++
      await entry.watcher
    },
    async unwatch(projectId) {
      const entry = watched.get(projectId)
      if (entry && --entry.views === 0) await drop(projectId)
    },
    drop,
    async close() {
      await Promise.all([...watched.keys()].map(drop))
    },
  }
}
