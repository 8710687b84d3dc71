import { sql } from 'kysely'
import type { OutputChange, SeriesRun } from '../../contract/again.ts'
import type { DiffPart } from '../../contract/files.ts'
import { kindOf } from '../../documents/formats.ts'
import { projectRow, toSummary } from '../../projects/projects.ts'
import type { ProjectRow, ProjectTables } from '../../projects/tables.ts'
import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { compareTexts } from '../../workspace/history/compare.ts'
import type { PlanServices } from '../services.ts'
import type { PlanTables } from '../tables.ts'
import { patternOf } from './inputs.ts'
import { refreshTexts, textOfOutput } from './output-texts.ts'

type Content = Awaited<ReturnType<typeof refreshTexts>>[number]

const db = queryBuilder<PlanTables & ProjectTables>()

/** Oldest first, without those in the trash. */
function runsOf(store: Store, projectId: string): ProjectRow[] {
  const { seriesId } = projectRow(store, projectId)
  const live = db.selectFrom('projects').selectAll().where('trashedAt', 'is', null)
  return store.all(live.where((eb) => eb('seriesId', '=', seriesId).or('id', '=', projectId)).orderBy(sql`rowid`))
}

/** Gives each run's outputs with those of the last run before it that has any. */
async function withEarlier(
  services: PlanServices,
  runs: ProjectRow[],
): Promise<{ run: ProjectRow; now: Content[]; before: Content[] }[]> {
  const ids = runs.map(({ id }) => id)
  const byRun = Map.groupBy(await refreshTexts(services, ids), ({ projectId }) => projectId)
  let last: Content[] = []
  return runs.map((run) => {
    const [now, before] = [byRun.get(run.id) ?? [], last]
    if (now.length > 0) last = now
    return { run, now, before }
  })
}

/** Pairs each output with the earlier one of its name, or else with the only one that is named for another week. */
function counterparts(now: Content[], before: Content[]): Map<string, Content | undefined> {
  const [current, earlier] = [new Set(now.map(({ path }) => path)), new Map(before.map((old) => [old.path, old]))]
  const byPattern = (some: Content[]): Map<string, Content[]> => Map.groupBy(some, ({ path }) => patternOf(path))
  const gone = byPattern(before.filter(({ path }) => !current.has(path)))
  const come = byPattern(now.filter(({ path }) => !earlier.has(path)))
  const renamed = (pattern: string): Content | undefined =>
    gone.get(pattern)?.length === 1 && come.get(pattern)?.length === 1 ? gone.get(pattern)?.[0] : undefined
  return new Map(now.map(({ path }) => [path, earlier.get(path) ?? renamed(patternOf(path))]))
}

function changesOf(now: Content[], before: Content[]): OutputChange[] {
  if (now.length === 0 || before.length === 0) return []
  const pairs = counterparts(now, before)
  const paired = new Set(pairs.values())
  return [
    ...now.map(({ path, hash }): OutputChange => {
      const old = pairs.get(path)
      return { path, change: old ? (old.hash === hash ? 'same' : 'changed') : 'added' }
    }),
    ...before.filter((old) => !paired.has(old)).map(({ path }): OutputChange => ({ path, change: 'removed' })),
  ]
}

export async function listRuns(services: PlanServices, projectId: string): Promise<SeriesRun[]> {
  const { store } = services
  const reused = db.selectFrom('tasks').select('key').where('reusedAt', 'is not', null)
  return (await withEarlier(services, runsOf(store, projectId))).toReversed().map(({ run, now, before }) => ({
    ...toSummary(run),
    reusedTasks: store.all(reused.where('projectId', '=', run.id)).length,
    changes: changesOf(now, before),
  }))
}

export async function compareWithLast(services: PlanServices, projectId: string, path: string): Promise<DiffPart[]> {
  const runs = await withEarlier(services, runsOf(services.store, projectId))
  const { now = [], before = [] } = runs.find(({ run }) => run.id === projectId) ?? {}
  const old = counterparts(now, before).get(path) ?? before.find((output) => output.path === path)
  const earlier = old ? textOfOutput(services, old.projectId, old.path) : ''
  return compareTexts(earlier, textOfOutput(services, projectId, path), kindOf(path) !== 'other')
}
