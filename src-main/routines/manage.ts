// Adding, changing and showing routines.
import { realpath } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import type { Updateable } from 'kysely'
import { seriesTitle } from '../contract/again.ts'
import { MusterError } from '../contract/errors.ts'
import { formatUsd } from '../contract/format.ts'
import { inputsOfAgents } from '../contract/presets.ts'
import { type NewRoutine, type Routine, type RoutineChoices, RUNS_IN_BUDGET } from '../contract/routines.ts'
import { resolveInputs } from '../plans/format/inputs.ts'
import { liveProjectRow, readBrief, toSummary } from '../projects/projects.ts'
import { newId } from '../store/ids.ts'
import { fromJson, toFlag, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { userPath, withHome } from '../store/user-path.ts'
import { checkOutFolder } from '../workspace/out-folder.ts'
import { contains } from '../workspace/paths.ts'
import { db, lastRun, routineRow, seriesOf, spentThisMonth, updateRoutine } from './rows.ts'
import { describeRule } from './schedule-words.ts'
import { nextTime, readSchedule, threeTimes } from './schedule.ts'
import type { RoutineServices } from './services.ts'
import { baseRun, findGenerator } from './start-run.ts'
import type { RoutineRow, RoutineTables } from './tables.ts'
import { listFolder } from './watched-folder.ts'

type Patch = Updateable<RoutineTables['routines']>

export function toRoutine(store: Store, row: RoutineRow): Routine {
  const { id, name, projectId, watch, dueAt, budgetUsd, monthlyBudgetUsd, out, paused } = row
  const [schedule, last] = [fromJson(row.schedule), lastRun(store, id)]
  return {
    id,
    name,
    projectId,
    watch,
    budgetUsd,
    monthlyBudgetUsd,
    out,
    generatorId: fromJson(row.generator)?.id ?? null,
    schedule: schedule && describeRule(schedule),
    timeZone: schedule?.timeZone ?? null,
    next: schedule && dueAt && !paused ? threeTimes(schedule, dueAt, Date.now()) : [],
    spentThisMonthUsd: spentThisMonth(store, id),
    notify: row.notify === 1,
    paused: paused === 1,
    news: fromJson(row.news),
    lastRun: last ? toSummary(last) : null,
  }
}

export function previewSchedule(words: string): { schedule: string; next: number[] } {
  const now = Date.now()
  const schedule = readSchedule(words, now)
  return { schedule: describeRule(schedule), next: threeTimes(schedule, nextTime(schedule, now), now) }
}

export async function addRoutine(services: RoutineServices, request: NewRoutine): Promise<Routine> {
  const { store } = services
  if (!request.schedule && !request.watch)
    throw new MusterError('invalid', 'A routine needs a schedule or a folder to watch.')
  const { usualUsd, ...job } = jobOf(services, request)
  const budgetUsd = request.budgetUsd ?? Math.min(usualUsd, request.monthlyBudgetUsd ?? Infinity)
  const monthlyBudgetUsd = request.monthlyBudgetUsd ?? budgetUsd * RUNS_IN_BUDGET
  const row = { ...job, id: newId(), budgetUsd, monthlyBudgetUsd, notify: 1 as const }
  const patch = await applyChoices(services, row, request)
  store.write(() => {
    store.run(db.insertInto('routines').values(row))
    updateRoutine(store, row.id, patch)
  })
  return toRoutine(store, routineRow(store, row.id))
}

function jobOf(
  { store, models }: RoutineServices,
  { projectId, generatorId, inputs, attachments, watch }: NewRoutine,
): Pick<RoutineRow, 'name' | 'projectId' | 'generator'> & { usualUsd: number } {
  if (generatorId && !projectId) {
    const { name, plan, team, files } = findGenerator(store, generatorId)
    resolveInputs({ inputs: { ...(team && inputsOfAgents(team)), ...plan.inputs } }, inputs)
    if (files && !watch && attachments.length === 0)
      throw new MusterError('invalid', `"${name}" needs at least one file.`, 'Attach one, or watch a folder.')
    const generator = toJson({ id: generatorId, inputs, attachments: attachments.map((path) => userPath(path)) })
    return { name, projectId: null, generator, usualUsd: models.settings().budgetUsd }
  }
  if (!projectId || generatorId) throw new MusterError('invalid', 'A routine runs either a project or a generator.')
  if (attachments.length + Object.keys(inputs).length > 0)
    throw new MusterError('invalid', 'A project brings its own files and values.', 'Change them with Run again.')
  const { title, tasksTotal, budgetUsd } = liveProjectRow(store, projectId)
  if (tasksTotal === 0 && !readBrief(store, projectId).brief)
    throw new MusterError('conflict', 'This project has no brief and no tasks to run.')
  return { name: seriesTitle(title), projectId, generator: null, usualUsd: budgetUsd }
}

export async function changeRoutine(services: RoutineServices, id: string, choices: RoutineChoices): Promise<Routine> {
  const { store } = services
  updateRoutine(store, id, { ...(await applyChoices(services, routineRow(store, id), choices)), retryAt: null })
  return toRoutine(store, routineRow(store, id))
}

/** Checks the choices, and gives the columns that they change. A trigger that stays the same keeps what is due. */
async function applyChoices(
  services: RoutineServices,
  row: Pick<RoutineRow, 'projectId' | 'generator' | 'budgetUsd' | 'monthlyBudgetUsd'> & Partial<RoutineRow>,
  { name, schedule: words, watch, out, notify, ...budgets }: RoutineChoices,
): Promise<Patch> {
  const { budgetUsd = row.budgetUsd, monthlyBudgetUsd = row.monthlyBudgetUsd } = budgets
  if (words && watch) throw new MusterError('invalid', 'A routine has a schedule or a watched folder, not both.')
  if (budgetUsd > monthlyBudgetUsd) {
    const both = `${formatUsd(budgetUsd)} for a run is more than the ${formatUsd(monthlyBudgetUsd)} for a month.`
    throw new MusterError('invalid', both, 'Raise the monthly budget, or lower the other.')
  }
  const patch: Patch = { name, budgetUsd, monthlyBudgetUsd, notify: notify === undefined ? undefined : toFlag(notify) }
  if (out !== undefined) patch.out = out && (await checkOut(services, row, fullPath(out)))
  if (watch && fullPath(watch) !== row.watch) {
    const seen = toJson(Object.fromEntries(await filesIn(services.home, fullPath(watch))))
    return { ...patch, watch: fullPath(watch), seen, schedule: null, dueAt: null }
  }
  const [schedule, old] = [words && readSchedule(words, Date.now()), fromJson(row.schedule ?? null)]
  if (!schedule || (old && describeRule(old) === describeRule(schedule))) return patch
  return { ...patch, schedule: toJson(schedule), dueAt: nextTime(schedule, Date.now()), watch: null, seen: null }
}

/** The app has no working folder that the user knows of. */
function fullPath(folder: string): string {
  if (!isAbsolute(withHome(folder))) throw new MusterError('invalid', `"${folder}" is not a folder's full path.`)
  return userPath(folder)
}

async function filesIn(home: string, folder: string): Promise<Map<string, string>> {
  const files = await listFolder(folder).catch(() => undefined)
  if (!files) throw new MusterError('not_found', `There is no folder ${folder} that can be read.`, 'Check the path.')
  if (contains(await realpath(home), await realpath(folder)))
    throw new MusterError('forbidden', `${folder} holds Muster's own data.`, 'Watch another folder.')
  return files
}

async function checkOut(
  { store, workspace }: RoutineServices,
  { projectId, generator }: Pick<RoutineRow, 'projectId' | 'generator'>,
  out: string,
): Promise<string> {
  await checkOutFolder(out)
  const attached = projectId
    ? workspace.attached(baseRun(store, projectId)).map(({ original }) => original)
    : (fromJson(generator)?.attachments ?? [])
  const around = attached.find((original) => original && contains(original, out))
  if (around) {
    const cause = `Each run reads all of ${around}, so outputs in it would become inputs.`
    throw new MusterError('invalid', cause, 'Choose a folder for the outputs outside it.')
  }
  return out
}

export function resumeRoutine(store: Store, id: string): void {
  const { paused, projectId, ...row } = routineRow(store, id)
  if (!paused) return
  const schedule = fromJson(row.schedule)
  // If its project is in the trash, it goes on from a run that is left.
  const kept = projectId && liveProjectRow(store, seriesOf(store, projectId).at(-1)?.id ?? projectId).id
  const dueAt = schedule && nextTime(schedule, Date.now())
  updateRoutine(store, id, { projectId: kept, dueAt, paused: 0, failures: 0, retryAt: null, news: null })
}
