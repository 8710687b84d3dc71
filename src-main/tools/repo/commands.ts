import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { toJson } from '../../store/query.ts'
import { type CommandScope, createKeeper } from '../../workspace/history/keeper.ts'
import type { ToolServices } from '../tool.ts'
import { orNothing } from './git.ts'
import { findRepo, updateRepo } from './rows.ts'
import { type Snapshot, snapshot } from './snapshot.ts'
import { testCommand } from './test-command.ts'

type Scope = Omit<CommandScope, 'inClone'> & { command: string }
export type CommandGuard = <Result>(scope: Scope, run: () => Promise<Result>) => Promise<Result>

/** An agent runs the tests from the project's folder, and often trims their output. */
const bare = (command: string): string =>
  command.trim().replaceAll(/^cd repo\/? *(&&|;) *|( 2>&1)?( *\| *(tail|head)[^;&|>]*)?$/g, '')

/** Keeps whatever a command could replace, and notes what the repository's tests write, so that Apply leaves it out. */
export function createCommandGuard(services: ToolServices): CommandGuard {
  const { store } = services
  const keep = createKeeper(services)
  const running = new Set<{ projectId: string; isAlone: boolean }>()

  /** A command may have broken or removed the clone, and the next one must still be able to mend it. */
  const tryToSnapshot = async (projectId: string): Promise<Snapshot | undefined> =>
    findRepo(store, projectId) && existsSync(join(services.workspace.folder(projectId), 'repo'))
      ? snapshot(services, projectId).catch(orNothing)
      : undefined

  return async ({ command, ...scope }, run) => {
    const { projectId } = scope
    const others = [...running].filter((other) => other.projectId === projectId)
    for (const other of others) other.isAlone = false
    const own = { projectId, isAlone: others.length === 0 }
    running.add(own)
    try {
      const before = await tryToSnapshot(projectId)
      const inClone = (before?.beyondBase ?? []).map((path) => `repo/${path}`)
      const result = await keep({ ...scope, inClone }, run)
      // Beside another command, nobody can tell whose the changes are, so they all count as work.
      const isTest = before && own.isAlone && bare(command) === bare(testCommand(store, projectId) ?? '')
      const after = isTest && (await tryToSnapshot(projectId))
      if (after) updateRepo(store, projectId, { testWrites: toJson({ before: before.tree, after: after.onDisk }) })
      return result
    } finally {
      running.delete(own)
    }
  }
}
