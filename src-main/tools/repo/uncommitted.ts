import { join } from 'node:path'
import { withScratch } from '../../workspace/staging.ts'
import type { ToolServices } from '../tool.ts'
import { authorIn, fields, gitIn, updateIndex } from './git.ts'

/**
 * Commits what `git status` shows in the original on top of `head`, and gives that commit. The objects go into
 * `history` and the index is a spare one, so the original is only read.
 */
export async function commitWorkingFiles(
  services: ToolServices,
  { origin, history, head, never }: { origin: string; history: string; head: string; never: string[] },
): Promise<string> {
  const inOrigin = gitIn(services, origin)
  const status = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=all']
  // An entry is two letters, a space and a path. Git lists a nested repository as a folder.
  const isMachineMade = (entry: string): boolean =>
    entry
      .slice(3)
      .split('/')
      .some((part) => never.includes(part))
  const entries = fields(await inOrigin(status)).filter(
    (entry) => !entry.endsWith('/') && !(entry.startsWith('??') && isMachineMade(entry)),
  )
  const paths = (removed: boolean): string[] =>
    entries.filter((entry) => /^(D | D)/.test(entry) === removed).map((entry) => entry.slice(3))
  return withScratch(services.home, async (scratch) => {
    const git = gitIn(services, origin, {
      ...(await authorIn(inOrigin)),
      GIT_INDEX_FILE: join(scratch, 'index'),
      GIT_OBJECT_DIRECTORY: join(history, 'objects'),
    })
    await git(['read-tree', head])
    await updateIndex(git, ['--force-remove', '--stdin'], paths(true))
    await updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], paths(false))
    const tree = await git(['write-tree'])
    if (tree === (await git(['rev-parse', `${head}^{tree}`]))) return head
    return git(['commit-tree', tree, '-p', head], 'Uncommitted changes\n')
  })
}
