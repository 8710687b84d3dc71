// Finding a result that an earlier run of the series has paid for.
import { sql } from 'kysely'
import type { ModelChoice } from '../../contract/models.ts'
import { getAgent } from '../../crews/agents.ts'
import { withoutSoul } from '../../crews/assembly/souls.ts'
import type { ProjectRow, ProjectTables } from '../../projects/tables.ts'
import type { UserWords } from '../../prompts/directions.ts'
import { fromJson, prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { Workspace } from '../../workspace/types.ts'
import type { PlanServices } from '../services.ts'
import type { Footprint, PlanTables, TaskRow } from '../tables.ts'
import { holdsIn } from './footprint.ts'

/** All that a result depends on and that is known before its task runs. */
export interface Basis {
  task: Pick<TaskRow, 'title' | 'role' | 'instructions' | 'outputName' | 'checks' | 'agentId'>
  isLeaf: boolean
  /** The project's own. The brief is left out, since in a series it changes only by the names of replaced files. */
  instructions: string
  /** With the standing notes. */
  directions: Pick<UserWords[number], 'kind' | 'about' | 'text'>[]
  /** All of them, since a task chooses from all. */
  playbooks: { hash: string }[]
  model: ModelChoice
  results: Pick<TaskRow, 'title' | 'output'>[]
  /** The attached files that its prompt names. */
  files: { path: string }[]
}

export function hashBasis(
  store: Store,
  { task, isLeaf, instructions, directions, playbooks, model, results, files }: Basis,
): string {
  return hashOf(
    JSON.stringify([
      [task.title, task.role, task.instructions, task.outputName, task.checks, isLeaf, instructions],
      task.agentId && withoutSoul(getAgent(store, task.agentId)).systemPrompt,
      directions.map(({ kind, about, text }) => [kind, about, text]),
      playbooks.map(({ hash }) => hash),
      [model.connectionId, model.model, model.temperature, model.reasoning],
      results.map(({ title, output }) => [title, output]),
      files.map(({ path }) => path),
    ]),
  )
}

export interface Reusable extends TaskRow {
  output: string
  made: Footprint
}

const db = queryBuilder<PlanTables & ProjectTables>()
const alike = prepare((p: { seriesId: string | null; runId: string; key: string; basis: string; localOnly: 0 | 1 }) =>
  db
    .selectFrom('projects')
    .innerJoin('tasks', 'tasks.projectId', 'projects.id')
    .selectAll('tasks')
    .where((eb) => eb('seriesId', '=', p.seriesId).or('projects.id', '=', p.runId))
    .where('trashedAt', 'is', null)
    // What a local-only run has made stays with runs that are local only too.
    .where('localOnly', '<=', p.localOnly)
    .where('key', '=', p.key)
    .where('tasks.status', '=', 'done')
    .where(sql`decision`, 'is not', sql.lit('rejected'))
    .where(sql`footprint ->> 'basis'`, '=', p.basis)
    .orderBy('createdAt', 'desc'),
)

interface Search {
  /** A run of the series to look in. */
  run: Pick<ProjectRow, 'id' | 'seriesId' | 'localOnly'>
  key: string
  basis: string
  /** The project in whose folder the files must be unchanged. */
  folderId: string
  /** Hashes that stand in for files which are not there yet. */
  expected?: Footprint['wrote']
}

/** The latest result with this basis whose files are all unchanged. */
export async function findReusable({ store, workspace }: PlanServices, search: Search): Promise<Reusable | undefined> {
  const { run, key, basis, folderId, expected } = search
  for (const task of store.all(
    alike({ seriesId: run.seriesId, runId: run.id, localOnly: run.localOnly, key, basis }),
  )) {
    const made = fromJson(task.footprint)
    if (!made || task.output === null || !isIntact(workspace, task.projectId, made)) continue
    if (await holdsIn(workspace, folderId, made, expected)) return { ...task, output: task.output, made }
  }
  return undefined
}

/** The files that the task wrote are part of its result, and the user may have changed them since. */
function isIntact(workspace: Workspace, projectId: string, { wrote }: Footprint): boolean {
  return Object.entries(wrote).every(([path, hash]) => workspace.hash(projectId, path) === hash)
}
