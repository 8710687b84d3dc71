import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { withScratch } from '../../workspace/staging.ts'
import type { ToolServices } from '../tool.ts'
import { changedFiles, historyFolder, historyGit } from './clone.ts'
import { repoRow } from './rows.ts'
import { snapshot } from './snapshot.ts'

/** Git treats a file above the threshold as binary, and does not compare its lines. */
export const DIFF = ['-c', 'core.bigFileThreshold=20m', 'diff-tree', '-p', '--no-renames']

/** A file that `git apply` takes, or null if nothing has changed. Git writes it, since sources need not be UTF-8. */
export async function writePatch(services: ToolServices, projectId: string): Promise<string | null> {
  const { baseTree } = repoRow(services.store, projectId)
  const { tree } = await snapshot(services, projectId)
  if (tree === baseTree) return null
  const file = join(historyFolder(services.home, projectId), 'changes.patch')
  await withScratch(services.home, async (scratch) => {
    await historyGit(services, projectId)([...DIFF, '--binary', `--output=${join(scratch, 'patch')}`, baseTree, tree])
    await rename(join(scratch, 'patch'), file)
  })
  return file
}

/** A line for each changed file, and the files' diffs. */
export async function describeChanges(
  services: ToolServices,
  projectId: string,
): Promise<{ files: string[]; diffs: string[] }> {
  const { baseTree } = repoRow(services.store, projectId)
  const { tree } = await snapshot(services, projectId)
  const git = historyGit(services, projectId)
  const [files, patch] = await Promise.all([changedFiles(git, baseTree, tree), git([...DIFF, baseTree, tree])])
  return {
    files: files.map(({ path, change, added, removed }) => `repo/${path}: ${change}, +${added} -${removed}`),
    diffs: patch ? patch.split(/\n(?=diff --git )/) : [],
  }
}
