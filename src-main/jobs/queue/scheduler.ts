import { isSameModel } from '../../contract/models.ts'
import { openSignals, withdrawSignals } from '../../signals/signals.ts'
import type { Feature } from '../../store/core.ts'
import type { JobServices } from '../loop/services.ts'
import type { Jobs } from '../types.ts'
import { claimOn } from './claims.ts'
import { Dispatcher, type Runs } from './dispatcher.ts'
import { answerHold, STOPPING } from './holds.ts'
import { unfinishedJobs } from './queue.ts'
import { startTicker } from './ticker.ts'

export interface Scheduler extends Pick<Feature<never>, 'on'> {
  jobs: Jobs
  /** Reaps, then begins to run jobs. All kinds must be defined by now. */
  start: (onForeignCommit: () => void) => Promise<void>
  /** Resolves when no process runs anything in the project, or without one, when this process runs nothing. */
  idle: (projectId?: string) => Promise<void>
  onBusy: (listener: (busy: boolean) => void) => void
  /** Pauses the runs, gives calls in flight `graceMs` to finish, aborts the rest and releases the claims. */
  stop: (graceMs: number) => Promise<void>
}

export function createScheduler(services: JobServices, runs: Runs): Scheduler {
  const { store } = services
  const dispatcher = new Dispatcher(services, runs)
  const { queue, executions, events, claims, faults } = dispatcher
  let stopTicker = (): void => {}

  /** `reached` may throw. */
  function until(reached: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      function check(): void {
        try {
          if (!reached()) return
          resolve()
        } catch (error) {
          reject(error)
        }
        events.off('moved', check)
      }
      events.on('moved', check)
      check()
    })
  }

  function isIdle(projectId: string): boolean {
    if ([...executions.values()].some(({ job }) => job.projectId === projectId)) return false
    if (faults.has(projectId)) throw faults.get(projectId)
    return !store.sqlite.open || !claimOn(store, projectId)
  }

  return {
    jobs: queue,
    on: {
      answer(signal) {
        if (signal.jobId !== null) queue.resume(signal.jobId)
        if (signal.kind === 'budget' || signal.kind === 'connection') answerHold(services, signal)
        queue.dispatch(signal.projectId)
      },
      options(projectId, { budgetUsd, tokenCap, model, fastModel, reviewModel }) {
        const mayHelp = [budgetUsd, tokenCap, model, fastModel, reviewModel].some((value) => value !== undefined)
        if (mayHelp) withdrawSignals(store, projectId, { kinds: STOPPING })
        queue.dispatch(projectId)
      },
      price(model) {
        for (const { projectId, detail } of openSignals(store)) {
          if (!detail.estimate || !isSameModel(model, detail.model)) continue
          withdrawSignals(store, projectId, { kinds: ['budget'] })
          queue.dispatch(projectId)
        }
      },
      cancel(projectId) {
        for (const { id } of unfinishedJobs(store, projectId)) queue.stop(id, 'cancelled')
        queue.dispatch(projectId)
      },
    },
    async start(onForeignCommit) {
      stopTicker = await startTicker(services, dispatcher, onForeignCommit)
    },
    idle: (projectId) => until(() => (projectId === undefined ? executions.size === 0 : isIdle(projectId))),
    onBusy(listener) {
      let busy = false
      function check(): void {
        if (busy !== executions.size > 0) listener((busy = !busy))
      }
      events.on('moved', check)
      check()
    },
    async stop(graceMs) {
      dispatcher.runs = 'none'
      const held = claims.held().filter((projectId) => !faults.has(projectId))
      const deadline = setTimeout(() => executions.forEach((execution) => execution.abort()), graceMs)
      try {
        for (const execution of executions.values()) execution.pause()
        if (held.length > 0) store.write(() => held.forEach((projectId) => dispatcher.pauseRun(projectId)))
      } finally {
        await until(() => executions.size === 0)
        clearTimeout(deadline)
        stopTicker()
        claims.close()
      }
    },
  }
}
