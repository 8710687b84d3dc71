import { explain, isDiskFull } from '../../contract/errors.ts'
import { logError } from '../../store/log.ts'
import { lastEntryId } from '../loop/journal.ts'
import { runLoop } from '../loop/loop.ts'
import type { JobServices, LoopServices } from '../loop/services.ts'
import type { Job, Outcome } from '../types.ts'
import type { Claims } from './claims.ts'
import { callThroughOutages } from './outages.ts'
import type { Queue } from './queue.ts'

export const CLOSED = 'Muster was closed.'

/** The job was stopped, or the claim lost, so its write was refused. */
class Fenced extends Error {}

/** Runs a job in this process, from the moment that it takes a slot until it gives the slot up. */
export class Execution {
  readonly job: Job
  /** A task that waits for its server has lent its slot out, and queues for one again when its call is over. */
  isStalled = false
  readonly #services: JobServices
  readonly #queue: Queue
  readonly #claims: Claims
  readonly #abort = new AbortController()
  readonly #pause = new AbortController()
  /** Where the journal ended after this execution's last write. */
  #lastEntryId: number | undefined

  constructor(services: JobServices, queue: Queue, claims: Claims, job: Job) {
    this.#services = services
    this.#queue = queue
    this.#claims = claims
    this.job = job
  }

  /** Lets the call in flight finish, and starts no other. */
  pause(): void {
    this.#pause.abort()
  }

  abort(): void {
    this.#pause.abort()
    this.#abort.abort()
  }

  /** Whether the job was interrupted, and nobody has gone on with it or with its chat since. */
  isAsLeft(): boolean {
    const isInterrupted = this.#queue.get(this.job.id).status === 'interrupted'
    return isInterrupted && lastEntryId(this.#services.store, this.job) === this.#lastEntryId
  }

  /** Rejects only when the store fails. `freeSlot` is called before the transaction that gives the slot to the next. */
  async start(freeSlot: () => void): Promise<void> {
    // The transaction that started it is still calling back, and the job's first write must not land in between.
    await Promise.resolve()
    const outcome = await this.#run().finally(freeSlot)
    this.#services.store.write(() => {
      const job = this.#current()
      if (job) this.#end(job, outcome)
      this.#queue.dispatch(this.job.projectId)
    })
  }

  async #run(): Promise<Outcome> {
    const { store, models } = this.#services
    const noteEnd = (): void => void (this.#lastEntryId = lastEntryId(store, this.job))
    noteEnd()
    const call = callThroughOutages(this.#services, this.#queue, this.job, () => this.#stall())
    const fenced =
      (allowed: () => unknown) =>
      <Result>(work: () => Result): Result =>
        store.write(() => {
          if (!allowed()) throw new Fenced()
          store.afterCommit(noteEnd)
          return work()
        })
    const services: LoopServices = {
      ...this.#services,
      models: { ...models, call: (request) => call(request).finally(() => this.isStalled && this.pause()) },
      job: this.job,
      abort: this.#abort.signal,
      pause: this.#pause.signal,
      isRunning: () => this.#current() !== undefined,
      write: fenced(() => this.#current()),
      keep: fenced(() => this.#claims.holds(this.job.projectId) || this.isAsLeft()),
      park: () => this.#queue.move(this.job, 'waiting'),
    }
    const { job, abort, write } = services
    try {
      return await this.#queue.kindOf(job).run({ job, abort, write, loop: (setup) => runLoop(services, setup) })
    } catch (error) {
      if (isDiskFull(error)) throw error
      if (error instanceof Fenced || abort.aborted) return { kind: 'left' }
      logError(services.home, `${job.kind} job`, error)
      return { kind: 'failed', reason: explain(error) }
    }
  }

  #stall(): void {
    this.isStalled = this.job.lane === 'graph'
    this.#queue.dispatch(this.job.projectId)
  }

  /** The job's row, while it is still this execution's to change. */
  #current(): Job | undefined {
    const job = this.#queue.get(this.job.id)
    return job.status === 'running' && this.#claims.holds(job.projectId) ? job : undefined
  }

  #end(job: Job, outcome: Outcome): void {
    const queue = this.#queue
    if (outcome.kind === 'failed') queue.move(job, 'error', outcome.reason)
    else if (outcome.kind === 'completed' && !outcome.isOvertaken?.()) this.#complete(job, outcome.commit)
    // A run is continued by the user, but a chat left in the queue would spend money unasked at the next start.
    else if (job.lane !== 'graph' && this.#pause.signal.aborted) queue.move(job, 'interrupted', CLOSED)
    else queue.move(job, 'queued')
  }

  #complete(job: Job, commit: () => void): void {
    try {
      this.#services.store.attempt(commit)
    } catch (error) {
      if (isDiskFull(error)) throw error
      logError(this.#services.home, `${job.kind} job`, error)
      return void this.#queue.move(job, 'error', explain(error))
    }
    this.#queue.move(job, 'completed')
  }
}
