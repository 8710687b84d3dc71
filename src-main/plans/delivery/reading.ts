import { count } from '../../contract/format.ts'
import type { CheckResult, Receipt } from '../../contract/outputs.ts'
import { fromJson } from '../../store/query.ts'
import type { ToolContext } from '../../tools/tool.ts'
import { amountOf, describeExtent, type Extent, joinExtents, joinStretches } from '../../workspace/extent.ts'
import type { Author, SourceRead } from '../../workspace/types.ts'
import { LAST_RUN } from '../format/expand.ts'
import { reachable } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { TaskId, TaskRow } from '../tables.ts'
import { directDependencies, getTask, loadGraph } from '../tasks.ts'

/** Stands for the results of a task's dependencies among what it has read. No file can have this path. */
const RESULTS = '/results'
const NAMED = 8

type Reading = Pick<Receipt, 'sources' | 'extents' | 'skippedResults' | 'unreadable'>

/** Records which of the results that a task builds on it has been shown to their end. */
export function noteResults(
  { workspace }: PlanServices,
  projectId: string,
  reader: NonNullable<Author>,
  { keys, seen }: { keys: string[]; seen: Set<string> },
): void {
  const stretches = joinStretches(keys.flatMap((key, index) => (seen.has(key) ? [[index, index + 1]] : [])))
  workspace.noteRead(projectId, RESULTS, reader, { extent: { shown: { stretches, size: keys.length } } })
}

/** Whether the task's prompt had to cut or leave out any of those results. */
export function hasSkippedResults({ workspace }: PlanServices, { projectId, taskKey }: ToolContext): boolean {
  return workspace.sources(projectId, taskKey ?? '').some(({ source }) => source === RESULTS)
}

/** The task and all that it builds on. */
export function lineageOf({ store }: PlanServices, { projectId, key }: TaskId): Set<string> {
  return reachable([key], (from) => directDependencies(store, { projectId, key: from })).add(key)
}

/** What these reads come to, taken together. */
export function sumUp({ store }: PlanServices, projectId: string, reads: SourceRead[]): Reading {
  const joined = (some: SourceRead[]): Extent => some.flatMap(({ extent }) => extent ?? []).reduce(joinExtents, {})
  const reading: Reading = { sources: [], extents: {}, skippedResults: [], unreadable: [] }
  for (const [source, uses] of Map.groupBy(reads, (read) => read.source)) {
    if (source === RESULTS) {
      for (const [key, own] of Map.groupBy(uses, ({ taskKey }) => taskKey ?? '')) {
        const { shown } = joined(own)
        if (!shown || amountOf(shown) === shown.size) continue
        const amount = `${amountOf(shown).toLocaleString('en-US')} of ${count(shown.size, 'result')}`
        reading.skippedResults.push(`"${getTask(store, { projectId, key }).title}" read ${amount} to the end.`)
      }
    } else if (!/^(https?:\/\/|inputs\/)/.test(source)) continue
    else if (uses.every(({ cause, extent }) => cause && !extent?.queried))
      reading.unreadable.push({ path: source, cause: uses.at(-1)?.cause ?? '' })
    else {
      reading.sources.push(source)
      const extent = describeExtent(joined(uses))
      if (extent.text) reading.extents[source] = extent
    }
  }
  return reading
}

/** Gives the check of what a leaf's work rests on. What many leaves share is looked up once. */
export async function readingCheck(
  services: PlanServices,
  projectId: string,
): Promise<(leaf: TaskRow) => CheckResult[]> {
  const { store, workspace } = services
  // The last run's outputs and a person's deliverables lie in inputs/ too, and are no material.
  const delivered = loadGraph(store, projectId).flatMap(
    (task) => (task.fileName && fromJson(task.handover)?.handedIn) || [],
  )
  const noMaterial = [`inputs/${LAST_RUN}`, ...delivered]
  const attached = (await workspace.list(projectId, 'inputs'))
    .map(({ path }) => path)
    .filter((path) => !noMaterial.some((other) => `${path}/`.startsWith(`${other}/`)))
  const leftOut = workspace.leftOut(projectId)
  const upstream = new Map<string, SourceRead[]>()

  return (leaf) => {
    if (leaf.agentId === null) return []
    const needs = directDependencies(store, leaf).join('\n')
    const keys = upstream.has(needs) ? [] : [...lineageOf(services, leaf)].filter((key) => key !== leaf.key)
    const inherited = upstream.get(needs) ?? keys.flatMap((key) => workspace.sources(projectId, key))
    upstream.set(needs, inherited)
    const reading = sumUp(services, projectId, [...inherited, ...workspace.sources(projectId, leaf.key)])
    // A task for one file of many does not miss the others.
    return describeReading(reading, attached, leaf.template === null ? leftOut : [])
  }
}

function describeReading(reading: Reading, attached: string[], leftOut: Reading['unreadable']): CheckResult[] {
  const result = (label: string, passed: boolean, detail: string): CheckResult => ({
    kind: 'reading',
    label,
    passed,
    detail,
  })
  const some = (items: string[], amount = items.length): string =>
    `${items.slice(0, NAMED).join(', ')}${amount > NAMED ? ` and ${amount - NAMED} more` : ''}`
  const missed = [...reading.unreadable, ...leftOut].filter(({ path }) => path.startsWith('inputs/'))
  const read = reading.sources.filter((source) => source.startsWith('inputs/'))
  const tried = new Set([...read, ...reading.unreadable.map(({ path }) => path)])
  const unopened = attached
    .values()
    .filter((path) => !tried.has(path))
    .take(NAMED)
    .toArray()
  const notOpened = unopened.length > 0 ? `Not opened: ${some(unopened, attached.length - tried.size)}.` : ''

  const results = missed.slice(0, NAMED).map(({ path, cause }) => result(`Made without ${path}`, false, cause))
  if (missed.length > NAMED)
    results.push(result(`Made without ${count(missed.length - NAMED, 'more file')}`, false, 'The receipt lists them.'))
  if (read.length > 0) {
    // What was read only in part matters most to the reviewer, so it is named first.
    const isWhole = (path: string): number => Number(reading.extents[path]?.whole ?? true)
    const named = read
      .toSorted((a, b) => isWhole(a) - isWhole(b))
      .map((path) => `${path} (${reading.extents[path]?.text ?? 'opened'})`)
    results.push(result('Read', true, `${some(named)}. ${notOpened}`.trim()))
  } else if (notOpened) results.push(result('Made without reading any attachment', false, notOpened))
  const skipped = reading.skippedResults.slice(0, NAMED).join(' ')
  return skipped ? [...results, result('Earlier results', true, skipped)] : results
}
