// Which files a result depends on. A doubt counts as a dependency: paying again is better than a wrong result.
import { posix } from 'node:path'
import { callsOf, readJournal, type ToolCall } from '../../jobs/loop/journal.ts'
import { fromJson } from '../../store/query.ts'
import { calculationsMade } from '../../tools/calculations.ts'
import { hashOf } from '../../workspace/history/history.ts'
import { isUnder } from '../../workspace/paths.ts'
import { stampSeen } from '../../workspace/reads.ts'
import type { Workspace } from '../../workspace/types.ts'
import { isLastRun } from '../format/expand.ts'
import { reachable } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { Footprint, TaskRow } from '../tables.ts'
import { directDependencies } from '../tasks.ts'

const EVERYWHERE = '.'
const USES_CLOCK_OR_CHANCE = new RegExp(
  [
    String.raw`Date\.now|new Date\b(?!\s*\()|Temporal\.Now|Math\.random|['"]now['"]|current_(date|time)|randomblob`,
    // Without a time to work on, these take the present.
    String.raw`(?<![.\w])(date|time|datetime|julianday|unixepoch|random)\(\s*\)|strftime\(\s*'[^']*'\s*\)`,
  ].join('|'),
  'i',
)
const MOST_REMEMBERED = 50_000

/** Many tasks may depend on the same files, which are hashed once while their stamps stay the same. */
const hashes = new Map<string, string>()

function fileHash(workspace: Workspace, projectId: string, path: string): string {
  const key = `${projectId} ${workspace.stamp(projectId, path)} ${path}`
  if (hashes.size > MOST_REMEMBERED) hashes.clear()
  if (!hashes.has(key)) hashes.set(key, workspace.hash(projectId, path))
  return hashes.get(key) ?? ''
}

/** Names the user's files below a folder, with their contents. */
export async function folderHash(workspace: Workspace, projectId: string, folder: string): Promise<string> {
  const files = (await workspace.list(projectId, folder).catch(() => [])).filter(
    ({ path }) => isUnder(path, 'repo') || (isUnder(path, 'inputs') && (isLastRun(folder) || !isLastRun(path))),
  )
  return hashOf(JSON.stringify(files.map(({ path }) => [path, fileHash(workspace, projectId, path)])))
}

export async function holdsIn(
  workspace: Workspace,
  projectId: string,
  { read, searched }: Footprint,
  expected: Footprint['wrote'] = {},
): Promise<boolean> {
  const isSame = ([path, hash]: [string, string]): boolean =>
    (expected[path] ?? fileHash(workspace, projectId, path)) === hash
  if (!Object.entries(read).every(isSame)) return false
  for (const [folder, hash] of Object.entries(searched))
    if ((await folderHash(workspace, projectId, folder)) !== hash) return false
  return true
}

const field = ({ input }: ToolCall, name: string): string => String(Object(input)[name] ?? '')

/** A listing or a search also depends on the files that it did not find. */
function foldersOf(call: ToolCall): string[] {
  if (call.name === 'files_list' || call.name === 'files_search') return [posix.normalize(field(call, 'path'))]
  return /listFiles|catch/.test(field(call, 'code')) ? [EVERYWHERE] : []
}

/** The files that the tasks before this one wrote in these folders, which `folderHash` leaves out. */
function workFilesIn({ store, workspace }: PlanServices, { projectId, key }: TaskRow, folders: string[]): string[] {
  if (folders.length === 0) return []
  return [...reachable([key], (later) => directDependencies(store, { projectId, key: later }))]
    .flatMap((earlier) => workspace.writtenBy(projectId, earlier))
    .filter((path) =>
      folders.some((folder) => folder === EVERYWHERE || path.startsWith(posix.join(folder, '/')) || path === folder),
    )
}

/** What the attempt that has just ended depends on. Null where that cannot be told. */
export async function footprintOf(services: PlanServices, task: TaskRow, jobId: number): Promise<Footprint | null> {
  const { store, workspace } = services
  const { projectId, key, basis } = task
  const journal = readJournal(store, jobId)
  const calls = journal.flatMap((entry) => (entry.role === 'assistant' ? callsOf(entry) : []))
  const covered = new Set([key, 'brief', 'directions', '*', ...directDependencies(store, task)])
  const isUntold = (call: ToolCall): boolean =>
    call.name === 'task_output'
      ? !covered.has(field(call, 'task'))
      : USES_CLOCK_OR_CHANCE.test(field(call, 'code') + field(call, 'sql'))
  const wrote = workspace.writtenBy(projectId, key)
  if (basis === null || calls.some(isUntold) || wrote.some((path) => isUnder(path, 'repo'))) return null

  // A picture in a document that it wrote was never read as such, but its path stands in the call.
  const said = calls.length > 0 ? JSON.stringify(calls) : ''
  const named = said ? (await workspace.list(projectId, 'inputs')).filter(({ path }) => said.includes(path)) : []
  const sources = [
    ...workspace.sources(projectId, key).map(({ source }) => source),
    ...named.map(({ path }) => path),
    ...workFilesIn(services, task, calls.flatMap(foldersOf)),
  ]
  const read = sources.filter((path) => !path.startsWith('/') && !wrote.includes(path))
  const hasChanged = (source: string): boolean =>
    ![undefined, workspace.stamp(projectId, source)].includes(stampSeen(store, { projectId, source, jobId }))
  if (read.some(hasChanged)) return null

  const earlier = task.request && fromJson(task.footprint)
  const results = journal.flatMap((entry) => (entry.role === 'tool' ? entry.text : []))
  const calculations = [...(earlier?.calculations ?? []), ...results.flatMap(calculationsMade)]
  const searched = new Set([
    ...calls.flatMap(foldersOf),
    // A call may have failed for want of a file that a later run has.
    ...(journal.some((entry) => entry.role === 'tool' && entry.failed) ? [EVERYWHERE] : []),
    ...Object.keys(earlier?.searched ?? {}),
  ])
  const hashed = (paths: string[]): Record<string, string> =>
    Object.fromEntries(paths.map((path) => [path, fileHash(workspace, projectId, path)]))
  const folders = Array.from(searched, async (folder) => [folder, await folderHash(workspace, projectId, folder)])
  return {
    basis,
    read: hashed(read),
    searched: Object.fromEntries(await Promise.all(folders)),
    wrote: hashed(wrote),
    calculations,
  }
}
