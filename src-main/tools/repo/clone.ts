import { statSync } from 'node:fs'
import { cp, mkdir, realpath, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { ChangedFile } from '../../contract/tools.ts'
import { toFlag } from '../../store/query.ts'
import { userPath } from '../../store/user-path.ts'
import { MACHINE_MADE, privateFolder } from '../../workspace/folder.ts'
import type { ToolTables } from '../tables.ts'
import type { RepoSource, ToolServices } from '../tool.ts'
import { fields, type Git, gitIn, NO_SETTINGS, orNothing } from './git.ts'
import { readConventions } from './guidance.ts'
import { commitWorkingFiles } from './uncommitted.ts'

export type RepoRow = ToolTables['repos']
export type Cloned = Pick<RepoRow, 'origin' | 'base' | 'baseTree' | 'wasDirty' | 'withUncommitted' | 'conventions'>

export const NEVER_COMMITTED = [...MACHINE_MADE, '.pytest_cache']
const CHANGES: Record<string, ChangedFile['change']> = { A: 'added', D: 'removed' }

/**
 * Muster's own copy of the history, where no agent reaches. Diffs and branches are made through it, and the `.git` in
 * the clone is never opened again outside the sandbox, so nothing that an agent puts there can run.
 */
export const historyFolder = (home: string, projectId: string): string => join(privateFolder(home, projectId), 'git')

export function historyGit(services: ToolServices, projectId: string, variables: Record<string, string> = {}): Git {
  const folder = historyFolder(services.home, projectId)
  return gitIn(services, folder, { ...NO_SETTINGS, GIT_DIR: folder, ...variables })
}

export function repoSource(origin: string | undefined, uncommitted: boolean | undefined): RepoSource | undefined {
  if (origin !== undefined) return { origin, uncommitted }
  if (uncommitted) throw new MusterError('invalid', 'Uncommitted changes need a repository.', 'Name one as well.')
  return undefined
}

export async function clone(services: ToolServices, projectId: string, source: RepoSource): Promise<Cloned> {
  const given = userPath(source.origin)
  const refuse = (cause: string, next: string): never => {
    throw new MusterError('invalid', `${given} ${cause}.`, next)
  }
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) refuse('is not a folder', 'Check the path.')
  const top = await gitIn(services, given)(['rev-parse', '--show-toplevel']).catch(orNothing)
  const origin = await realpath(
    top ?? refuse('is not a git repository of yours', 'Run git init and commit there, or attach it as a folder.'),
  )
  const inOrigin = gitIn(services, origin)
  const head =
    (await inOrigin(['rev-parse', '--verify', 'HEAD']).catch(orNothing)) ??
    refuse('has no commit yet', 'Commit once, and try again.')
  const wasDirty = toFlag((await inOrigin(['status', '--porcelain'])) !== '')

  const history = historyFolder(services.home, projectId)
  const tree = await services.workspace.locate(projectId, 'repo')
  for (const folder of [history, tree]) await mkdir(folder, { recursive: true })
  // Copying the objects is quicker, but can lose the record of where a shallow history ends.
  const shallow = (await inOrigin(['rev-parse', '--is-shallow-repository'])) === 'true'
  await inOrigin(['clone', '--quiet', '--bare', shallow ? '--no-local' : '--dissociate', '--', origin, history])
  const base = source.uncommitted
    ? await commitWorkingFiles(services, { origin, history, head, never: NEVER_COMMITTED })
    : head
  // A clone is sure to get only what a branch leads to.
  if (base !== head) await historyGit(services, projectId)(['update-ref', `refs/heads/uncommitted-${base}`, base])
  // No hard links: an agent could write through them into the original's objects.
  const inClone = gitIn(services, tree, NO_SETTINGS)
  await inClone([
    'clone',
    '--quiet',
    '--no-hardlinks',
    '--no-checkout',
    '-c',
    'user.name=Muster',
    '-c',
    'user.email=muster@localhost',
    '--',
    history,
    '.',
  ])
  await inClone(['read-tree', base])
  const attributes = await keepLineEndings(inClone)
  for (const folder of [history, join(tree, '.git')]) {
    await mkdir(join(folder, 'info'), { recursive: true })
    await writeFile(join(folder, 'info', 'attributes'), attributes)
  }
  await inClone(['checkout', '--quiet', '--force', '-B', 'muster-work', base])
  await inClone(['remote', 'remove', 'origin'])
  await cp(join(tree, '.git', 'index'), join(history, 'index'), { preserveTimestamps: true })
  await writeFile(join(history, 'info', 'exclude'), NEVER_COMMITTED.join('\n'))
  return {
    origin,
    base,
    baseTree: await inClone(['rev-parse', `${base}^{tree}`]),
    wasDirty,
    withUncommitted: toFlag(source.uncommitted ?? false),
    conventions: await readConventions(services, projectId),
  }
}

/**
 * Attributes for the files that were committed with CRLF although the repository says to normalise them. Git would
 * show every line of those as changed, touched or not.
 */
async function keepLineEndings(git: Git): Promise<string> {
  const lines = fields(await git(['ls-files', '--eol', '-z'])).flatMap((entry) => {
    const path = /^i\/(?:crlf|mixed) +w\/\S* +attr\/text[^\t]*\t([^\n]+)$/.exec(entry)?.[1]
    return path ? `"/${path.replaceAll(/[\\*?[]/g, '\\$&').replaceAll(/["\\]/g, '\\$&')}" -text\n` : []
  })
  return lines.join('')
}

export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  // First a mode line and a path for each file, then a line of counts for each.
  const output = fields(await git(['diff-tree', '-r', '-z', '--no-renames', '--raw', '--numstat', from, to]))
  return output.slice((output.length / 3) * 2).map((counts, index) => {
    const [added, removed] = counts.split('\t')
    return {
      path: output[index * 2 + 1] ?? '',
      change: CHANGES[output[index * 2]?.at(-1) ?? ''] ?? 'changed',
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }
  })
}
