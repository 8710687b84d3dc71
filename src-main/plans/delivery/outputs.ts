import { type Selectable, sql } from 'kysely'
import type { MethodResult } from '../../contract/methods.ts'
import type { Output } from '../../contract/outputs.ts'
import { projectRow } from '../../projects/projects.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { PlanTables, TaskId } from '../tables.ts'

type OutputRow = Selectable<PlanTables['outputs']>

/** A verdict on more outputs than this at once would be one on text that the reviewer has hardly seen. */
const BATCH = 12

const db = queryBuilder<PlanTables & ProjectTables>()
const current = db
  .selectFrom('outputs')
  .innerJoin('tasks', (join) => join.onRef('tasks.projectId', '=', 'outputs.projectId').onRef('key', '=', 'taskKey'))
  .selectAll('outputs')
  .where('retired', '=', 0)
  .orderBy('position')
  .orderBy('path')
const outputByPath = prepare((p: { projectId: string; path: string }) =>
  db.selectFrom('outputs').selectAll().where('projectId', '=', p.projectId).where('path', '=', p.path),
)
const retire = prepare((p: TaskId) =>
  db.updateTable('outputs').set({ retired: 1 }).where('projectId', '=', p.projectId).where('taskKey', '=', p.key),
)
const putOutput = prepare((p: Pick<OutputRow, 'projectId' | 'path' | 'taskKey' | 'note'>) =>
  db.replaceInto('outputs').values({ ...p, retired: 0, reasons: toJson([]), checks: toJson([]) }),
)

function toOutput({ path, taskKey, note, verdict, reasons, checks }: OutputRow): Output {
  return { path, taskKey, note, verdict, reasons: fromJson(reasons), checks: fromJson(checks) }
}

/** In the plan's order. */
export function listOutputs(store: Store, projectId: string): Output[] {
  return store.all(current.where('outputs.projectId', '=', projectId)).map(toOutput)
}

/** What the review takes next. An output keeps its checks and its verdict until it is delivered again. */
export function nextToReview(store: Store, projectId: string): Output[] {
  const unjudged = current.where('outputs.projectId', '=', projectId).where('verdict', 'is', null)
  const { review } = projectRow(store, projectId)
  return store.all(review ? unjudged.limit(BATCH) : unjudged.where('outputs.checks', '=', toJson([]))).map(toOutput)
}

export function findOutput(store: Store, projectId: string, path: string): (Output & { retired: boolean }) | undefined {
  const row = store.get(outputByPath({ projectId, path }))
  return row && { ...toOutput(row), retired: row.retired === 1 }
}

export function searchOutputs(store: Store, text: string): MethodResult<'outputs.search'> {
  return store.all(
    db
      .selectFrom('outputs')
      .innerJoin('projects', 'projects.id', 'projectId')
      .select(['projectId', 'title as projectTitle', 'path'])
      .where('retired', '=', 0)
      .where('trashedAt', 'is', null)
      .where(sql<boolean>`contains(path, ${text})`)
      .orderBy(sql`outputs.rowid`, 'desc')
      .limit(50),
  )
}

/** Makes `paths` a task's outputs, not yet reviewed, in place of any earlier ones. */
export function setOutputs(store: Store, task: TaskId, paths: string[], note: string | null = null): void {
  const { changes } = store.run(retire(task))
  for (const path of paths) store.run(putOutput({ projectId: task.projectId, taskKey: task.key, path, note }))
  if (changes + paths.length > 0) store.changed('outputs', task.projectId)
}

export function recordReview(store: Store, projectId: string, { path, verdict, reasons, checks }: Output): void {
  const review = { verdict, reasons: toJson(reasons), checks: toJson(checks) }
  store.run(db.updateTable('outputs').set(review).where('projectId', '=', projectId).where('path', '=', path))
  store.changed('outputs', projectId)
}
