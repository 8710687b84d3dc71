import { type Selectable, sql } from 'kysely'
import type { CheckResult, Output } from '../../contract/outputs.ts'
import { projectRow } from '../../projects/projects.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { Handover, PlanTables, TaskId } from '../tables.ts'
import { checkTests } from './checks/tests.ts'

type OutputRow = Selectable<PlanTables['outputs']>
type OutputId = Pick<OutputRow, 'projectId' | 'path'>
export type Sighting = Pick<OutputRow, 'path' | 'hash' | 'stamp' | 'edited'>

/** A verdict on more outputs than this at once would be one on text that the reviewer has hardly seen. */
const BATCH = 12

const db = queryBuilder<PlanTables>()
const live = ({ projectId }: { projectId: string }) =>
  db.selectFrom('outputs').where('outputs.projectId', '=', projectId).where('retired', '=', sql.lit(0))
const inPlanOrder = prepare((p: { projectId: string }) =>
  live(p)
    .innerJoin('tasks', (join) => join.onRef('tasks.projectId', '=', 'outputs.projectId').onRef('key', '=', 'taskKey'))
    .selectAll('outputs')
    .orderBy('position')
    .orderBy('path'),
)
const byTask = prepare((p: TaskId) => live(p).selectAll().where('taskKey', '=', p.key))
const unchecked = prepare((p: { projectId: string }) =>
  live(p).selectAll().where('hash', 'is', null).where('verdict', 'is', null),
)
const unjudged = prepare((p: { projectId: string }) =>
  live(p)
    .selectAll()
    .where('verdict', 'is', null)
    .orderBy(sql`rowid`)
    .limit(BATCH),
)
const checked = (p: { projectId: string }) =>
  live(p).select(['path', 'hash', 'stamp', 'edited']).where('hash', 'is not', null)
const allChecked = prepare(checked)
const oneChecked = prepare((p: OutputId) => checked(p).where('path', '=', p.path))
const outputByPath = prepare((p: OutputId) =>
  db.selectFrom('outputs').selectAll().where('projectId', '=', p.projectId).where('path', '=', p.path),
)
const retire = prepare((p: TaskId) =>
  db.updateTable('outputs').set({ retired: 1 }).where('projectId', '=', p.projectId).where('taskKey', '=', p.key),
)
const putOutput = prepare((p: Pick<OutputRow, 'projectId' | 'path' | 'taskKey' | 'note'>) =>
  db.replaceInto('outputs').values({ ...p, retired: 0, reasons: toJson([]), checks: toJson([]) }),
)
const update = ({ projectId, path }: OutputId) =>
  db.updateTable('outputs').where('projectId', '=', projectId).where('path', '=', path)
const setChecks = prepare((p: OutputId & Pick<OutputRow, 'checks' | 'hash' | 'stamp'>) =>
  update(p).set({ checks: p.checks, hash: p.hash, stamp: p.stamp, edited: 0 }),
)
const setVerdict = prepare((p: OutputId & Pick<OutputRow, 'verdict' | 'reasons'>) =>
  update(p).set({ verdict: p.verdict, reasons: p.reasons }),
)

/** Gives each row as it stands now: a verdict holds only for the bytes that were checked, and no pass hides a finding. */
function standings(store: Store, projectId: string, rows: OutputRow[]): Output[] {
  if (rows.length === 0) return []
  const { review } = projectRow(store, projectId)
  const tests = checkTests(store, projectId)
  return rows.map((row): Output => {
    const { path, taskKey, note, unchanged, hash } = row
    const output = { path, taskKey, note, unchanged, edited: row.edited === 1 }
    if (row.edited) return { ...output, verdict: review && row.verdict ? 'unreviewed' : null, reasons: [], checks: [] }
    const checks = hash === null ? [] : [...fromJson(row.checks), ...tests]
    const hasFinding = unchanged !== null || checks.some(({ passed }) => !passed)
    const wouldPass = row.verdict === 'passed' || (row.verdict === null && !review)
    const verdict = wouldPass && hasFinding ? 'unverified' : row.verdict
    return { ...output, verdict, reasons: fromJson(row.reasons), checks }
  })
}

/** In the plan's order. */
export function listOutputs(store: Store, projectId: string): Output[] {
  return standings(store, projectId, store.all(inPlanOrder({ projectId })))
}

export function outputsOfTask(store: Store, task: TaskId): Output[] {
  return standings(store, task.projectId, store.all(byTask(task)))
}

export function uncheckedOutputs(store: Store, projectId: string): Output[] {
  return standings(store, projectId, store.all(unchecked({ projectId })))
}

/** What the review takes next. An output keeps its checks and its verdict until it is delivered again. */
export function nextToReview(store: Store, projectId: string): Output[] {
  if (!projectRow(store, projectId).review) return uncheckedOutputs(store, projectId)
  return standings(store, projectId, store.all(unjudged({ projectId })))
}

export function findOutput(store: Store, projectId: string, path: string): (Output & { retired: boolean }) | undefined {
  const row = store.get(outputByPath({ projectId, path }))
  const [output] = standings(store, projectId, row ? [row] : [])
  return output && { ...output, retired: row?.retired === 1 }
}

/** The bytes in which the outputs, or one of them, were checked. */
export function sightings(store: Store, projectId: string, path?: string): Sighting[] {
  return store.all(path === undefined ? allChecked({ projectId }) : oneChecked({ projectId, path }))
}

/** Makes `paths` a task's outputs, not yet reviewed, in place of any earlier ones. */
export function setOutputs(store: Store, task: TaskId, paths: string[], handover?: Handover): void {
  const { projectId, key: taskKey } = task
  const note = handover?.note ?? null
  const { changes } = store.run(retire(task))
  for (const path of paths) {
    // A file that was not changed after all keeps its review.
    const isKept = handover?.unchanged?.isOwed || path === handover?.unchanged?.path
    if (isKept && store.run(update({ projectId, path }).set({ retired: 0, unchanged: note })).changes > 0) continue
    store.run(putOutput({ projectId, taskKey, path, note }))
  }
  if (changes + paths.length > 0) store.changed('outputs', projectId)
}

/** Makes a restored task's files its outputs again, with their reviews, unless another task has taken a name since. */
export function restoreOutputs(store: Store, { projectId, key }: TaskId, paths: string[]): void {
  for (const path of paths) store.run(update({ projectId, path }).where('taskKey', '=', key).set({ retired: 0 }))
  store.changed('outputs', projectId)
}

/** A retired output that had the new name gives way. */
export function moveOutput(store: Store, projectId: string, from: string, to: string): void {
  store.run(db.deleteFrom('outputs').where('projectId', '=', projectId).where('path', '=', to))
  store.run(update({ projectId, path: from }).set({ path: to }))
  store.changed('outputs', projectId)
}

export function recordChecks(
  store: Store,
  projectId: string,
  { checks, ...sighting }: Omit<Sighting, 'edited'> & { checks: CheckResult[] },
): void {
  store.run(setChecks({ projectId, ...sighting, checks: toJson(checks) }))
  store.changed('outputs', projectId)
}

export function recordVerdict(store: Store, projectId: string, { path, verdict, reasons }: Output): void {
  store.run(setVerdict({ projectId, path, verdict, reasons: toJson(reasons) }))
  store.changed('outputs', projectId)
}

export function recordSighting(store: Store, projectId: string, { path, stamp, edited }: Sighting): void {
  store.run(update({ projectId, path }).set({ stamp, edited, ...(edited && { unchanged: null }) }))
  store.changed('outputs', projectId)
}

/** Has the next review check and judge the output as it is by then. */
export function reviewAgain(store: Store, projectId: string, path: string): void {
  const blank = { verdict: null, reasons: toJson([]), hash: null, unchanged: null, edited: 0 } as const
  store.run(update({ projectId, path }).set(blank))
  store.changed('outputs', projectId)
}
