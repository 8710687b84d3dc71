import { copyFile, mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { againMethods } from '../contract/again.ts'
import { MusterError } from '../contract/errors.ts'
import { planMethods } from '../contract/plans.ts'
import type { Generator } from '../contract/presets.ts'
import type { Project } from '../contract/projects.ts'
import { chooseInputs } from '../plans/again/inputs.ts'
import { datedTitle, runAgain } from '../plans/again/next-run.ts'
import { createProject } from '../plans/create.ts'
import { eachMatcher } from '../plans/format/expand.ts'
import { toPlan } from '../plans/task-views.ts'
import { listGenerators } from '../presets/generators/generators.ts'
import { readBrief, updateProject } from '../projects/projects.ts'
import { wholeName } from '../prompts/attachments.ts'
import { fromJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { contains } from '../workspace/paths.ts'
import { withScratch } from '../workspace/staging.ts'
import { type Place, swapIn } from './arrivals.ts'
import { seriesOf } from './rows.ts'
import type { RoutineServices } from './services.ts'
import type { RoutineRow } from './tables.ts'

interface Start {
  budgetUsd: number
  arrived: string[]
  /** Runs in the transaction that creates the run. `taken` are the arrivals that it has got. */
  record: (projectId: string, taken: string[]) => void
}

export function findGenerator(store: Store, id: string): Generator {
  const generator = listGenerators(store).find((known) => known.id === id)
  if (!generator) throw new MusterError('not_found', `There is no generator "${id}".`, 'It may have been deleted.')
  return generator
}

/**
 * The run that the next one is made from. It is the last that finished, so that the user's corrections carry on. A
 * local-only run is never passed over for one that may use a hosted model.
 */
export function baseRun(store: Store, projectId: string): string {
  const runs = seriesOf(store, projectId)
  const done = runs.findIndex(({ status }) => status === 'done')
  const candidates = done === -1 ? runs : runs.slice(0, done + 1)
  return (candidates.findLast(({ localOnly }) => localOnly) ?? runs[done])?.id ?? projectId
}

export function startRun(services: RoutineServices, routine: RoutineRow, start: Start): Promise<Project> {
  const { store } = services
  const { budgetUsd, arrived, record } = start
  const generator = fromJson(routine.generator)
  if (!generator) return repeatProject(services, baseRun(store, routine.projectId ?? ''), routine.watch ?? '', start)
  const { plan, team } = findGenerator(store, generator.id)
  const request = planMethods['projects.create'].input.parse({
    plan,
    team,
    budgetUsd,
    inputs: generator.inputs,
    title: datedTitle(routine.name),
    attachments: [...generator.attachments, ...arrived],
    start: true,
  })
  return createProject(services, request, (projectId) => {
    updateProject(store, projectId, { seriesId: routine.id })
    record(projectId, arrived)
  })
}

async function repeatProject(
  services: RoutineServices,
  projectId: string,
  watched: string,
  { budgetUsd, arrived, record }: Start,
): Promise<Project> {
  const again = (changes: object, taken: string[]): Promise<Project> =>
    runAgain(services, againMethods['projects.again'].input.parse({ projectId, budgetUsd, ...changes }), (runId) =>
      record(runId, taken),
    )
  const places = arrived.length > 0 ? await placesOf(services, projectId) : []
  // An attached folder is read anew as a whole, and the results for its unchanged files are reused.
  const isAttached = places.some(({ original, files }) => files && original && contains(original, watched))
  if (arrived.length === 0 || isAttached) return again({}, arrived)

  const swap = swapIn(places, arrived, watched)
  return withScratch(services.home, async (scratch) => {
    const replace: Record<string, string | undefined> = {}
    for (const [{ path, files: isFolder }, files] of swap.replace) {
      replace[path] = isFolder ? await gather(files, join(scratch, basename(path))) : files[0]
    }
    const remove = swap.remove.map(({ path }) => path)
    return again({ replace, add: swap.add, remove }, [...swap.add, ...[...swap.replace.values()].flat()])
  })
}

async function gather(files: string[], folder: string): Promise<string> {
  await mkdir(folder)
  for (const file of files) await copyFile(file, join(folder, basename(file)))
  return folder
}

async function placesOf(services: RoutineServices, projectId: string): Promise<Place[]> {
  const { store, workspace } = services
  const { tasks } = toPlan(store, projectId)
  const words = [...Object.values(readBrief(store, projectId)), ...tasks.map((task) => task.instructions)].join('\n')
  const patterns = await Promise.all(tasks.flatMap(({ each }) => (each ? eachMatcher(each) : [])))
  const all = (await workspace.list(projectId, 'inputs')).map(({ path }) => path)
  const kept = await chooseInputs(services, projectId, { attachments: [], add: [], replace: {}, remove: [] })
  return kept.map(({ path, original = '' }) => {
    const inner = all.filter((file) => file.startsWith(`${path}/`))
    return {
      path,
      original,
      files: inner.length > 0 ? inner : undefined,
      isBatch: [path, ...inner].some((file) => patterns.some((matches) => matches(file))),
      isNamed: new RegExp(wholeName(basename(path)), 'i').test(words),
    }
  })
}
