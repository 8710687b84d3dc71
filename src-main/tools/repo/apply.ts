import { existsSync } from 'node:fs'
import { MusterError } from '../../contract/errors.ts'
import { slug } from '../../contract/format.ts'
import { projectRow } from '../../projects/projects.ts'
import type { ToolServices } from '../tool.ts'
import { historyFolder, historyGit } from './clone.ts'
import { authorIn, gitIn, orNothing } from './git.ts'
import { repoRow, updateRepo } from './rows.ts'
import { snapshot } from './snapshot.ts'

/** The branch of the original that holds `tree`, unless the user has deleted it since. */
export async function appliedBranch(services: ToolServices, projectId: string, tree: string): Promise<string | null> {
  const { origin, branch, appliedTree } = repoRow(services.store, projectId)
  if (branch === null || appliedTree !== tree || !existsSync(origin)) return null
  const found = await gitIn(services, origin)(['show-ref', '--verify', `refs/heads/${branch}`]).catch(orNothing)
  return found ? branch : null
}

/** Adds one commit on a new branch to the original. No branch that exists is ever moved. */
export async function apply(services: ToolServices, projectId: string): Promise<string> {
  const { store, home } = services
  const { origin, base, baseTree } = repoRow(store, projectId)
  const { tree } = await snapshot(services, projectId)
  if (tree === baseTree) throw new MusterError('conflict', 'Nothing in the repository has changed.')
  if (!existsSync(origin))
    throw new MusterError('not_found', `${origin} is no longer there.`, 'Put it back, and apply again.')

  const applied = await appliedBranch(services, projectId, tree)
  if (applied) return applied
  const inOrigin = gitIn(services, origin)
  const taken = (await inOrigin(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']))
    .toLowerCase()
    .split('\n')
  const { title } = projectRow(store, projectId)
  // Git cannot have both a branch `muster` and branches below it.
  const wanted = (taken.includes('muster') ? 'muster-' : 'muster/') + (slug(title) || 'changes')
  let branch = wanted
  const isTaken = (name: string): boolean => taken.some((other) => `${other}/`.startsWith(`${name}/`))
  for (let number = 2; isTaken(branch); number++) branch = `${wanted}-${number}`

  const git = historyGit(services, projectId, await authorIn(inOrigin))
  await git(['update-ref', 'refs/muster/applied', await git(['commit-tree', tree, '-p', base], `${title}\n`)])
  const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules']
  await inOrigin(['fetch', ...quietly, historyFolder(home, projectId), `refs/muster/applied:refs/heads/${branch}`])
  updateRepo(store, projectId, { branch, appliedTree: tree })
  return branch
}
