import { sql } from 'kysely'
import type { Handlers } from '../contract/method.ts'
import type { Routine, routineMethods } from '../contract/routines.ts'
import { projectRow } from '../projects/projects.ts'
import type { Feature } from '../store/core.ts'
import { logError } from '../store/log.ts'
import { fromJson } from '../store/query.ts'
import { allRoutines, db, pauseItself, routineRow, updateRoutine, updateRun } from './rows.ts'
import type { RoutineServices } from './services.ts'

/** After a slow round, as on a large folder, the next waits this many times as long. */
const REST_FACTOR = 20
const LONGEST_REST_MS = 30_000

// These bring the calendar library, so they are loaded only where there are routines.
const manage = (): Promise<typeof import('./manage.ts')> => import('./manage.ts')
const runner = (): Promise<typeof import('./runner.ts')> => import('./runner.ts')

interface RoutinesFeature extends Feature<Handlers<typeof routineMethods>> {
  /** From now on it starts nothing by itself. */
  stop: () => void
}

/** Only a process that `keepsWatch` starts runs without being asked. */
export function routinesFeature(services: RoutineServices, keepsWatch: boolean): RoutinesFeature {
  const { store, home } = services
  let last: Promise<void> = Promise.resolve()
  let restsUntil = 0
  let isStopped = false

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = last.then(work)
    last = result.then(
      () => {},
      () => {},
    )
    return result
  }

  async function keepWatch(): Promise<void> {
    const { tendAll } = await runner()
    const began = performance.now()
    await tendAll(services, { start: !isStopped, reconnect: false }).finally(() => {
      restsUntil = performance.now() + Math.min((performance.now() - began) * REST_FACTOR, LONGEST_REST_MS)
    })
  }

  const shown = async (id: string): Promise<Routine> => (await manage()).toRoutine(store, routineRow(store, id))

  return {
    handlers: {
      'routines.list': () => Promise.all(allRoutines(store).map(({ id }) => shown(id))),
      'routines.preview': async ({ schedule }) => (await manage()).previewSchedule(schedule),
      'routines.add': async (request) => (await manage()).addRoutine(services, request),
      'routines.update': async ({ id, ...choices }) => (await manage()).changeRoutine(services, id, choices),
      'routines.pause'({ id }) {
        updateRoutine(store, id, { paused: 1 })
        return shown(id)
      },
      async 'routines.resume'({ id }) {
        const { resumeRoutine } = await manage()
        store.write(() => resumeRoutine(store, id))
        return shown(id)
      },
      'routines.remove': ({ id }) =>
        store.write(() => {
          store.run(db.deleteFrom('routines').where('id', '=', routineRow(store, id).id))
          store.changed('routines')
        }),
      'routines.run': ({ id }) => inTurn(async () => (await runner()).runNow(services, id)),
      'routines.runDue': async (round) =>
        allRoutines(store).length > 0
          ? inTurn(async () => (await runner()).tendAll(services, round))
          : { moving: [], settling: false },
    },
    on: {
      sweep() {
        if (!keepsWatch || isStopped || performance.now() < restsUntil || allRoutines(store).length === 0) return
        restsUntil = Infinity
        inTurn(keepWatch).catch((error: unknown) => logError(home, 'routines', error))
      },
      suspend: (projectId) => updateRun(store, projectId, { cutOff: 1 }),
      reap(projectId) {
        const cutOff = projectRow(store, projectId).status === 'failed' ? 1 : undefined
        const crashed = db.updateTable('routineRuns').set({ cutOff, crashes: sql`crashes + 1` })
        store.run(crashed.where('runId', '=', projectId))
      },
      delete(projectId) {
        updateRun(store, projectId, { costUsd: projectRow(store, projectId).ceilingUsd })
        for (const { id, news, ...routine } of allRoutines(store)) {
          if (routine.projectId === projectId)
            pauseItself(store, id, 'It paused itself, as its project is in the trash.')
          else if (fromJson(news)?.projectId === projectId) updateRoutine(store, id, { news: null })
        }
      },
    },
    stop: () => void (isStopped = true),
    close: () => last,
  }
}
