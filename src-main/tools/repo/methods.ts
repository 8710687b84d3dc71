import { join } from 'node:path'
import type { Handlers } from '../../contract/method.ts'
import type { toolMethods } from '../../contract/tools.ts'
import { liveProjectRow, projectRow } from '../../projects/projects.ts'
import { fromJson } from '../../store/query.ts'
import type { ToolServices } from '../tool.ts'
import { appliedBranch, apply } from './apply.ts'
import { changedFiles, historyGit } from './clone.ts'
import { DIFF, writePatch } from './patch.ts'
import { findRepo, repoRow } from './rows.ts'
import { snapshot } from './snapshot.ts'
import { setTestCommand, suggestTestCommand, testCommand } from './test-command.ts'
import type { Tests } from './tests.ts'

const PATCH_CHARS = 200_000

type RepoHandlers = Pick<Handlers<typeof toolMethods>, Extract<keyof typeof toolMethods, `repo.${string}`>>

export function repoHandlers(services: ToolServices, tests: Tests): RepoHandlers {
  const { store, workspace } = services
  const live = (projectId: string): string => repoRow(store, liveProjectRow(store, projectId).id).projectId

  return {
    async 'repo.get'({ projectId }) {
      if (!findRepo(store, projectRow(store, projectId).id)) return null
      const { tree, leftOut } = await snapshot(services, projectId)
      const row = repoRow(store, projectId)
      return {
        origin: row.origin,
        base: row.base,
        wasDirty: row.wasDirty === 1,
        withUncommitted: row.wasDirty === 1 && row.withUncommitted === 1,
        tree,
        files: await changedFiles(historyGit(services, projectId), row.baseTree, tree),
        leftOut,
        testCommand: testCommand(store, projectId),
        suggestedTestCommand: suggestTestCommand(join(workspace.folder(projectId), 'repo')),
        test: row.test && { ...fromJson(row.test), stale: row.testedTree !== tree },
        appliedAs: await appliedBranch(services, projectId, tree),
      }
    },
    async 'repo.diff'({ projectId, tree, path }) {
      const { baseTree } = repoRow(store, projectId)
      const patch = await historyGit(services, projectId)([...DIFF, baseTree, tree, '--', path])
      return { patch: patch.slice(0, PATCH_CHARS), cut: patch.length > PATCH_CHARS }
    },
    'repo.patch': ({ projectId }) => writePatch(services, projectId),
    'repo.apply': async ({ projectId }) => ({ branch: await apply(services, live(projectId)) }),
    'repo.setTest': ({ projectId, command }) => setTestCommand(store, live(projectId), command),
    'repo.test': ({ projectId, withoutSandbox }) => tests.runNow(live(projectId), withoutSandbox),
  }
}
