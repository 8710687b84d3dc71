import { EventEmitter } from 'node:events'
import { explain, toErrorShape } from '../../contract/errors.ts'
import { UNDER_WAY } from '../../contract/projects.ts'
import { projectRow, updateProject } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { openKinds } from '../../signals/signals.ts'
import { logError } from '../../store/log.ts'
import type { JobServices } from '../loop/services.ts'
import type { Job } from '../types.ts'
import { claimOn, Claims } from './claims.ts'
import { CLOSED, Execution } from './execution.ts'
import { holdOf } from './holds.ts'
import { isDueForRetry, openOutages, waiterOf } from './outages.ts'
import { Queue, queuedJobs, runningJobs, unclaimedWithQueue } from './queue.ts'
import { nextJobs } from './slots.ts'

/** Whose jobs this process runs: any project's, those of projects that it has itself set going, or none. */
export type Runs = 'all' | 'own' | 'none'

/** Starts what can start. It decides from the tables alone, so it makes no difference which process changed them. */
export class Dispatcher {
  readonly queue: Queue
  readonly claims: Claims
  /** `moved` follows any change in what runs. */
  readonly events = new EventEmitter<{ moved: [] }>().setMaxListeners(0)
  readonly executions = new Map<number, Execution>()
  /** Projects stopped by a failure of the store, until that can be written down. */
  readonly faults = new Map<string, unknown>()
  runs: Runs
  readonly #services: JobServices
  readonly #own = new Set<string>()
  #adopting = true
  #isRetrying = false

  constructor(services: JobServices, runs: Runs) {
    this.#services = services
    this.runs = runs
    this.claims = new Claims(services)
    this.queue = new Queue(services.store, (projectId) => {
      if (this.#adopting && this.runs === 'own') this.#own.add(projectId)
      this.#advanceAtCommit(projectId)
    })
  }

  /** Housekeeping touches projects without making them this process's own. */
  withoutAdopting<Result>(work: () => Result): Result {
    this.#adopting = false
    try {
      return work()
    } finally {
      this.#adopting = true
    }
  }

  /** Catches up with what other processes have done. */
  sync(): void {
    const { store } = this.#services
    const waiting = this.runs === 'none' ? [] : unclaimedWithQueue(store).filter((id) => this.#mayRun(id))
    const running = [...this.executions.values()].map(({ job }) => job.projectId)
    const projects = [...waiting, ...running]
    if (projects.length > 0) store.write(() => projects.forEach((id) => this.#advanceAtCommit(id)))
    this.events.emit('moved')
  }

  /** In the open app, gives the jobs that wait for a server one more try. Their Signal stays until one gets through. */
  retryOutages(): void {
    const { store } = this.#services
    const outages = this.runs === 'all' ? openOutages(store).filter(isDueForRetry) : []
    if (outages.length === 0) return
    this.#isRetrying = true
    try {
      store.write(() => outages.forEach(({ projectId }) => this.#advanceAtCommit(projectId)))
    } finally {
      this.#isRetrying = false
    }
  }

  /** Once the store works again, a project that it stopped is paused, with the reason. */
  recoverFaults(): void {
    const { store, lifecycle, models } = this.#services
    models.storeReplies()
    for (const [projectId, error] of this.faults) {
      if (this.#executionsOf(projectId).length > 0) continue
      store.write(() => {
        if (this.claims.holds(projectId)) {
          this.pauseRun(projectId)
          lifecycle.emit('reap', projectId, 'ended')
          for (const { id } of runningJobs(store, projectId)) this.queue.stop(id, 'interrupted', explain(error))
          this.queue.halt(projectId, explain(error))
          trace(store, projectId, { type: 'error', text: explain(error) })
        }
        store.afterCommit(() => this.faults.delete(projectId))
        this.#advanceAtCommit(projectId)
      })
    }
  }

  /** Pauses a run that is moving. One that waits for the user anyway goes on as soon as they answer. */
  pauseRun(projectId: string): void {
    const { store, lifecycle } = this.#services
    const { status, hold } = projectRow(store, projectId)
    if (UNDER_WAY.includes(status) && hold === null) {
      updateProject(store, projectId, { paused: 1 })
      lifecycle.emit('suspend', projectId)
    }
    this.#advanceAtCommit(projectId)
  }

  #mayRun(projectId: string): boolean {
    return !this.faults.has(projectId) && (this.runs === 'all' || (this.runs === 'own' && this.#own.has(projectId)))
  }

  #executionsOf(projectId: string): Execution[] {
    return [...this.executions.values()].filter(({ job }) => job.projectId === projectId)
  }

  #advanceAtCommit(projectId: string): void {
    this.#services.store.beforeCommit(`advance ${projectId}`, () => this.#advance(projectId))
  }

  /** Starting jobs and releasing the claim share the transaction of their cause, so no answer can slip between. */
  #advance(projectId: string): void {
    const { store } = this.#services
    const project = projectRow(store, projectId)
    const open = openKinds(store, projectId)
    const claim = claimOn(store, projectId)
    const holds = claim?.holder === this.claims.holder
    const running = runningJobs(store, projectId)
    const here = this.#executionsOf(projectId)
    const stopped = here.filter(({ job }) => !holds || !running.some(({ id }) => id === job.id))
    const graphOpen = UNDER_WAY.includes(project.status) && !project.paused
    const stalled = here.filter(({ isStalled }) => isStalled).map(({ job }) => waiterOf(job))
    const outages = open.includes('connection') ? openOutages(store, projectId) : []
    const held = outages
      .flatMap((signal) => (this.#isRetrying && isDueForRetry(signal) ? [] : (signal.detail.waiting ?? [])))
      .concat(stalled)

    const next = open.includes('budget')
      ? []
      : nextJobs({
          concurrency: project.concurrency,
          graphOpen,
          stalled: stalled.length,
          busy: [...running, ...stopped.map(({ job }) => job)],
          queued: (lane, limit) => queuedJobs(store, projectId, lane, limit, held),
        })
    if (next.length > 0 && (holds || !claim) && this.#mayRun(projectId)) {
      if (!holds) this.claims.take(projectId)
      for (const job of next) this.#start(job)
    } else if (holds && running.length + here.length === 0) {
      this.claims.release(projectId)
      if (this.runs === 'none') this.queue.halt(projectId, CLOSED)
    }

    const hold = holdOf(project, open, running.length + next.length > 0)
    if (hold !== project.hold) updateProject(store, projectId, { hold })
    store.afterCommit(() => {
      for (const execution of stopped) {
        // After a suspension the claim is gone, but the reply is paid for and may be waiting to be read.
        if (!holds && execution.isAsLeft()) execution.pause()
        else execution.abort()
      }
      if (!graphOpen) for (const execution of here) if (execution.job.lane === 'graph') execution.pause()
      this.events.emit('moved')
    })
  }

  #start(queued: Job): void {
    const job = this.queue.move(queued, 'running')
    this.#services.store.afterCommit(() => {
      const execution = new Execution(this.#services, this.queue, this.claims, job)
      this.executions.set(job.id, execution)
      execution.start(() => this.executions.delete(job.id)).catch((error: unknown) => this.#fault(job.projectId, error))
    })
  }

  #fault(projectId: string, error: unknown): void {
    logError(this.#services.home, 'store', error)
    this.faults.set(projectId, error)
    for (const execution of this.#executionsOf(projectId)) execution.pause()
    this.#services.live({ type: 'fault', ref: projectId, error: toErrorShape(error) })
    this.events.emit('moved')
  }
}
