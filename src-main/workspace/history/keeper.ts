import { setImmediate as breathe } from 'node:timers/promises'
import { MusterError } from '../../contract/errors.ts'
import type { Core } from '../../store/core.ts'
import { place, rootOf, stampOf, statFile, walk } from '../folder.ts'
import { isUnder } from '../paths.ts'
import type { Author } from '../types.ts'
import { catchUp } from './history.ts'
import { versionsOf } from './versions.ts'

const MOST_ADOPTED = 200
const FILES_PER_BREATH = 50
/** File times are coarse, so a file that changed this recently could change again and keep its stamp. */
const SETTLED_MS = 2000

export interface CommandScope {
  projectId: string
  /** Whose outputs the files are that the command changes outside `work/` and the clone. */
  author: Author
  /** Without a sandbox, a command can change the attachments too. */
  reachesInputs: boolean
  /** The files of the clone that its first commit does not hold. */
  inClone: string[]
}

export type Keeper = <Result>(scope: CommandScope, command: () => Promise<Result>) => Promise<Result>

/** A command writes past the history, so every file is made a version before it starts and after it ends. */
export function createKeeper(core: Core): Keeper {
  const { store, home } = core
  const running: CommandScope[] = []
  /** The state in which each file of the last project was known to be a version, so that it is not read again. */
  let kept = { projectId: '', stamps: new Map<string, string>() }

  /** Tells whether the file had changed. */
  function keepFile(projectId: string, path: string, author: Author): boolean {
    if (kept.projectId !== projectId) kept = { projectId, stamps: new Map() }
    try {
      const at = place(home, projectId, path)
      const stats = statFile(at)
      const stamp = stats ? `${stampOf(stats)}:${stats.ctimeMs}` : ''
      const last = versionsOf(store, at)[0]?.id
      if (kept.stamps.get(path) === `${last} ${stamp}`) return false
      const latest = store.write(() => catchUp(core, at, author))[0]?.id
      if (stats && stats.ctimeMs < Date.now() - SETTLED_MS) kept.stamps.set(path, `${latest} ${stamp}`)
      return latest !== last
    } catch (error) {
      // No version can hold a folder, a link that leads outside, or a file that is too large or unreadable.
      if (error instanceof MusterError || (error as NodeJS.ErrnoException).code === 'EACCES') return false
      throw error
    }
  }

  async function keepAll(scope: CommandScope, author: Author, also: string[]): Promise<string[]> {
    const { projectId, reachesInputs } = scope
    const files = await walk(rootOf(home, projectId), '', { skip: reachesInputs ? ['repo'] : ['repo', 'inputs'] })
    const paths = [...new Set([...files.map(({ path }) => path), ...also])]
    let adopted = 0
    for (const [index, path] of paths.entries()) {
      if (index % FILES_PER_BREATH === 0) await breathe()
      const isOutput = !(['inputs', 'work', 'repo'] as const).some((folder) => isUnder(path, folder))
      if (keepFile(projectId, path, isOutput && adopted < MOST_ADOPTED ? author : null) && isOutput) adopted++
    }
    return paths
  }

  return async (scope, command) => {
    const { projectId } = scope
    // What has changed while another job's command runs is that job's work, and not the user's.
    const beside = running.find((other) => other.projectId === projectId && other.author)
    const before = await keepAll(scope, beside?.author ?? null, scope.inClone)
    running.push(scope)
    try {
      return await command()
    } finally {
      await keepAll(scope, scope.author, before).finally(() => running.splice(running.indexOf(scope), 1))
      core.lifecycle.emit('files', projectId)
    }
  }
}
