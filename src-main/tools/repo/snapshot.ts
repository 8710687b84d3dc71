import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Repo } from '../../contract/tools.ts'
import { fromJson } from '../../store/query.ts'
import { pathsWrittenByJobs } from '../../workspace/history/versions.ts'
import { withScratch } from '../../workspace/staging.ts'
import type { ToolServices } from '../tool.ts'
import { historyFolder, NEVER_COMMITTED } from './clone.ts'
import { fields, type Git, gitIn, NO_SETTINGS, updateIndex } from './git.ts'
import { repoRow } from './rows.ts'

export interface Snapshot extends Pick<Repo, 'leftOut'> {
  /** The git tree that Apply would commit. */
  tree: string
  /** That tree with what the tests wrote. */
  onDisk: string
  /** The files that the first commit does not hold as they are, apart from those in ignored folders. */
  beyondBase: string[]
}

const isFile = (path: string): boolean => !path.endsWith('/')
const covers = (entry: string, path: string): boolean => entry === path || (!isFile(entry) && path.startsWith(entry))

/** Stores the clone's files as they are now. An ignored file counts only if an agent wrote it with its file tools. */
export async function snapshot(services: ToolServices, projectId: string): Promise<Snapshot> {
  const { store, home, workspace } = services
  const history = historyFolder(home, projectId)
  const clone = await workspace.locate(projectId, 'repo')
  if (!existsSync(clone))
    throw new MusterError('not_found', "The project's repo folder is gone.", 'Run the project again for a new clone.')
  // An index of its own, so that snapshots can overlap and a crash leaves no lock behind.
  return withScratch(home, async (scratch) => {
    const index = join(scratch, 'index')
    await cp(join(history, 'index'), index, { preserveTimestamps: true })
    const variables = { ...NO_SETTINGS, GIT_DIR: history, GIT_WORK_TREE: clone, GIT_INDEX_FILE: index }
    const git = gitIn(services, clone, variables)
    const others = ['ls-files', '-z', '--others', '--exclude-standard']
    // `git add` would start git inside a nested repository, with that repository's settings.
    const [tracked = [], untracked = [], ignored = []] = (
      await Promise.all([
        git(['diff-files', '-z', '--name-status', '--ignore-submodules=all']),
        git(others),
        git([...others, '--ignored', '--directory']),
      ])
    ).map(fields)
    const having = (removed: boolean): string[] =>
      tracked.filter((_, at) => at % 2 === 1 && (tracked[at - 1] === 'D') === removed)
    const written = [...pathsWrittenByJobs(store, projectId)].flatMap((path) => /^repo\/(.+)/.exec(path)?.[1] ?? [])
    // Git lists them itself, because it follows no link that has taken a folder's place since.
    const ignoredOwn = written.filter((path) => ignored.some((entry) => covers(entry, path)))
    const meant = ignoredOwn.length > 0 ? fields(await git([...others, '--ignored', '--', ...ignoredOwn])) : []
    const changed = [...having(false), ...untracked, ...meant].filter(isFile)
    await updateIndex(git, ['--force-remove', '--stdin'], having(true))
    await updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], changed)
    const onDisk = await git(['write-tree'])

    const byTests = await undoTestWrites(services, projectId, git, onDisk)
    const isMeant = (entry: string): boolean => meant.some((path) => covers(entry, path))
    const unmeant = ignored.filter((entry) => !isMeant(entry) && !NEVER_COMMITTED.includes(basename(entry)))
    return {
      tree: byTests.length > 0 ? await git(['write-tree']) : onDisk,
      onDisk,
      beyondBase: [...changed, ...unmeant.filter(isFile)],
      leftOut: { byTests, ignored: unmeant },
    }
  })
}

/** Sets the files that are still as the tests left them back in the index, and gives their paths. */
async function undoTestWrites(
  { store, workspace }: ToolServices,
  projectId: string,
  git: Git,
  onDisk: string,
): Promise<string[]> {
  const writes = fromJson(repoRow(store, projectId).testWrites)
  if (!writes || writes.before === writes.after) return []
  const compare = async (format: string, from: string, to: string): Promise<string[]> =>
    fields(await git(['diff-tree', '-r', '-z', '--no-renames', format, from, to]))
  const changedSince = new Set(await compare('--name-only', writes.after, onDisk))
  const written = pathsWrittenByJobs(store, projectId)
  // An agent may have written a file while the tests ran.
  const isAgents = (path: string): boolean =>
    written.has(path) && workspace.stamp(projectId, path) !== '' && !workspace.editedByUser(projectId, path)
  // Each file has two fields: ":oldMode newMode oldObject newObject status", and its path.
  const raw = await compare('--raw', writes.before, writes.after)
  const undone = raw.flatMap((path, at) => {
    if (at % 2 === 0 || changedSince.has(path) || isAgents(`repo/${path}`)) return []
    const [mode, , object] = (raw[at - 1] ?? '').slice(1).split(' ')
    return { path, entry: `${mode} ${object}\t${path}` }
  })
  await updateIndex(
    git,
    ['--index-info'],
    undone.map(({ entry }) => entry),
  )
  return undone.map(({ path }) => path)
}
