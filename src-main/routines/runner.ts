// Decides from the tables what each routine has to do now. No timer stands for a run, so sleep and restarts lose none.
import { sql } from 'kysely'
import { explain, MusterError } from '../contract/errors.ts'
import { formatUsd } from '../contract/format.ts'
import { type Project, UNDER_WAY } from '../contract/projects.ts'
import { claimOn } from '../jobs/queue/claims.ts'
import { isHolderAlive, removeHolderLock, takeHolderLock } from '../jobs/queue/holder-lock.ts'
import { continueProject } from '../plans/run/continue.ts'
import { projectRow } from '../projects/projects.ts'
import { newId } from '../store/ids.ts'
import { logError } from '../store/log.ts'
import { fromJson, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import {
  allRoutines,
  db,
  liveRuns,
  noteFailure,
  routineRow,
  type Run,
  spentThisMonth,
  tellOfWait,
  updateRoutine,
  updateRun,
} from './rows.ts'
import { nextTime } from './schedule.ts'
import type { RoutineServices } from './services.ts'
import { startRun } from './start-run.ts'
import type { RoutineRow } from './tables.ts'
import { isQuiet, type Look, lookInto, seenAfter } from './watched-folder.ts'
import { windUp } from './wind-up.ts'

const RETRY_MS = 5 * 60_000
/** A run that has crashed Muster this often is not continued again. */
const MOST_CRASHES = 3

export interface Round {
  start: boolean
  reconnect: boolean
}

export interface Tended {
  moving: string[]
  settling: boolean
}

export async function tendAll(services: RoutineServices, round: Round): Promise<Tended> {
  const tended: Tended = { moving: [], settling: false }
  for (const { id } of allRoutines(services.store)) {
    // A routine that was removed meanwhile, or that meets a full disk, must not keep the others from running.
    await tend(services, id, round, tended).catch((error: unknown) => logError(services.home, 'routines', error))
  }
  return tended
}

async function tend(services: RoutineServices, id: string, round: Round, tended: Tended): Promise<void> {
  const { store } = services
  if (openRuns(store, id).some((run) => stepFor(store, run, round)))
    await alone(services, id, async () => void tended.moving.push(...(await advanceRuns(services, id, round))))

  const routine = routineRow(store, id)
  const { paused, watch, dueAt, retryAt } = routine
  if (!round.start || paused || Date.now() < Math.max(dueAt ?? 0, retryAt ?? 0)) return
  let look: Look | undefined
  if (watch) {
    // A drive that is not connected just now is no failure.
    look = await lookInto(watch, routine).catch(() => undefined)
    if (!look) return tellOfWait(store, routine, `The watched folder ${watch} cannot be read just now.`)
    if (look.arrived.length === 0) return
    if (!isQuiet(store, routine, look)) return void (tended.settling = true)
  }
  const [open] = openRuns(store, id)
  if (open?.hold && !open.cutOff)
    tellOfWait(
      store,
      routine,
      'The next run is due, and starts once the last one has ended. That waits in Work.',
      open.id,
    )
  if (open) return
  const budget = budgetFor(store, routine)
  if (typeof budget === 'string') return tellOfWait(store, routine, budget)

  await alone(services, id, async () => {
    if (!isUnchanged(store, routine)) return
    try {
      tended.moving.push((await begin(services, routine, look)).id)
    } catch (error) {
      if (!isUnchanged(store, routine)) return
      updateRoutine(store, id, { retryAt: Date.now() + RETRY_MS })
      noteFailure(store, id, `The run could not start. ${explain(error)}`)
    }
  })
}

export async function runNow(services: RoutineServices, id: string): Promise<Project> {
  const { store } = services
  const busy = (): MusterError =>
    new MusterError('conflict', 'The last run of this routine has not ended.', 'Let it finish, or cancel it.')
  const started = await alone(services, id, async () => {
    await advanceRuns(services, id, { start: false, reconnect: false })
    if (openRuns(store, id).length > 0) throw busy()
    const routine = routineRow(store, id)
    const { watch, generator } = routine
    const look = watch ? await lookInto(watch, routine) : undefined
    // A generator has no earlier run to take files from.
    if (watch && generator && look?.arrived.length === 0)
      look.arrived = (await lookInto(watch, { ...routine, seen: null })).arrived
    return begin(services, routine, look)
  })
  if (!started) throw busy()
  return started
}

/** The runs that are under way, or whose end has not been dealt with. */
function openRuns(store: Store, routineId: string): Run[] {
  const isOpen = sql<boolean>`status in (${sql.join(UNDER_WAY)}) or finishedAt is not woundUpAt and finishedAt not null`
  return store.all(liveRuns.where('routineId', '=', routineId).where(sql<boolean>`(${isOpen})`))
}

function stepFor(store: Store, run: Run, { start, reconnect }: Round): 'continue' | 'windUp' | undefined {
  const wasCutOff = run.cutOff && run.crashes < MOST_CRASHES && (run.paused || run.status === 'failed')
  if (!wasCutOff && !(reconnect && run.hold === 'connection'))
    return UNDER_WAY.includes(run.status) ? undefined : 'windUp'
  // A process that is closing keeps its claim until its calls in flight have finished.
  return start && !claimOn(store, run.id) ? 'continue' : undefined
}

/** Gives the runs that it has continued. */
async function advanceRuns(services: RoutineServices, id: string, round: Round): Promise<string[]> {
  const { store } = services
  const continued: string[] = []
  for (const run of openRuns(store, id)) {
    const step = stepFor(store, run, round)
    if (step === 'windUp') await windUp(services, routineRow(store, id), run)
    if (step !== 'continue') continue
    // The mark goes first, so that a run which cannot be continued is not tried for ever.
    updateRun(store, run.id, { cutOff: 0 })
    store.write(() => continueProject(services, run.id, { chats: false }))
    continued.push(run.id)
  }
  return continued
}

/** What the next run may spend, or why it has to wait. A run that would stop halfway is not begun. */
function budgetFor(store: Store, { id, budgetUsd, monthlyBudgetUsd }: RoutineRow): number | string {
  const spent = spentThisMonth(store, id)
  const left = Math.floor((monthlyBudgetUsd - spent) * 1e6) / 1e6
  const last = store.get(liveRuns.where('routineId', '=', id).where('status', '=', 'done').limit(1))
  if (left >= Math.min(last?.ceilingUsd ?? 0, budgetUsd) && (left > 0 || spent === 0)) return Math.min(left, budgetUsd)
  return (
    `${formatUsd(spent)} of this month's ${formatUsd(monthlyBudgetUsd)} is spent, which leaves too little for a run. ` +
    'It waits for next month, or for a higher budget.'
  )
}

/** Another process may have started the run, and the user may have paused or changed the routine. */
function isUnchanged(store: Store, before: RoutineRow): boolean {
  const now = routineRow(store, before.id)
  return (['paused', 'dueAt', 'seen', 'retryAt', 'budgetUsd', 'monthlyBudgetUsd'] as const).every(
    (column) => now[column] === before[column],
  )
}

/** The run and the routine's next time are stored in one transaction, so a kill leaves both or neither. */
function begin(services: RoutineServices, routine: RoutineRow, look: Look | undefined): Promise<Project> {
  const { store } = services
  const { id, watch, dueAt } = routine
  const budgetUsd = budgetFor(store, routine)
  if (typeof budgetUsd === 'string') throw new MusterError('limit', budgetUsd)
  return startRun(services, routine, {
    budgetUsd,
    arrived: look?.arrived ?? [],
    record(runId, taken) {
      if (!isUnchanged(store, routine) || openRuns(store, id).length > 0)
        throw new MusterError('conflict', 'The routine changed while its run was being prepared.', 'Try again.')
      const [schedule, now] = [fromJson(routine.schedule), projectRow(store, runId).createdAt]
      store.run(db.insertInto('routineRuns').values({ routineId: id, runId, startedAt: now }))
      updateRoutine(store, id, {
        // One run stands for all the times that have passed.
        dueAt: schedule && Math.max(dueAt ?? 0, nextTime(schedule, now)),
        seen: watch && look ? toJson(seenAfter(watch, look, taken)) : null,
        retryAt: null,
        news: null,
      })
    },
  })
}

/** Does `work`, unless the routine's last holder still keeps its lock, which a killed process does not. */
async function alone<Result>(
  { store, home }: RoutineServices,
  id: string,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const holder = newId()
  const release = takeHolderLock(home, holder)
  try {
    const isMine = store.write(() => {
      const other = routineRow(store, id).holder
      if (other && isHolderAlive(home, other)) return false
      if (other) removeHolderLock(home, other)
      store.run(db.updateTable('routines').set({ holder }).where('id', '=', id))
      return true
    })
    return isMine ? await work() : undefined
  } finally {
    release()
  }
}
