import { sql } from 'kysely'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip, oneLine } from '../../contract/format.ts'
import type { ModelChoice } from '../../contract/models.ts'
import { DRAFT_LIMITS, type Draft, type DraftStatus } from '../../contract/presets.ts'
import type { Settings } from '../../contract/settings.ts'
import type { Job, Jobs, JobRun, JobStatus, Judgement, Outcome } from '../../jobs/types.ts'
import { noModel } from '../../plans/attempt/task-job.ts'
import { getProject, insertProject } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import type { Core } from '../../store/core.ts'
import { newId } from '../../store/ids.ts'
import { type Flag, fromJson, queryBuilder, toJson } from '../../store/query.ts'
import type { Toolbox } from '../../tools/tool.ts'
import type { DraftRow, PresetTables } from '../tables.ts'
import { draftPrompt, draftSchema, readDraft } from './draft-reply.ts'

export interface DraftServices extends Core {
  jobs: Jobs
  settings: () => Settings
  toolbox: Pick<Toolbox, 'skills'>
}

const TIME_LIMIT_MS = DRAFT_LIMITS.minutes * 60_000
const TIMED_OUT = `The model did not finish within ${DRAFT_LIMITS.minutes} minutes.`
const STATUSES: Record<JobStatus, DraftStatus> = {
  queued: 'running',
  running: 'running',
  waiting: 'running',
  completed: 'ready',
  error: 'failed',
  cancelled: 'cancelled',
  interrupted: 'interrupted',
}

const db = queryBuilder<PresetTables>()
const drafts = db.selectFrom('drafts').selectAll()

/** Presets that a model writes. Each is one job in a hidden project, which keeps its journal, trace and cost. */
declare module '../../jobs/types.ts' {
  interface JobInputs {
    draft: null
  }
}

export class Drafts {
  readonly #services: DraftServices

  constructor(services: DraftServices) {
    this.#services = services
    services.jobs.define('draft', { run: (run) => this.#run(run), changed: (job) => this.#changed(job) })
  }

  list(): Draft[] {
    const rows = this.#services.store.all(drafts.where('dismissed', '=', 0).orderBy(sql`rowid`, 'desc'))
    return rows.map((row) => this.#toDraft(row))
  }

  start(request: string, chosen: ModelChoice | undefined): Draft {
    const { store, jobs, settings } = this.#services
    const model = chosen ?? settings().model
    if (!model) throw noModel()
    return store.write(() => {
      if (this.list().filter(({ status }) => status === 'running').length >= DRAFT_LIMITS.atOnce) {
        throw new MusterError(
          'limit',
          `${DRAFT_LIMITS.atOnce} drafts are being written already.`,
          'Wait for one, or cancel it.',
        )
      }
      const title = clip(`Preset draft: ${oneLine(request)}`, 80)
      const projectId = insertProject(store, settings(), { title, mode: 'chat', brief: request, model, hidden: true })
      const id = newId()
      const jobId = jobs.queue({ projectId, kind: 'draft', lane: 'read', input: null })
      store.run(db.insertInto('drafts').values({ id, projectId, jobId }))
      store.changed('drafts')
      return this.#toDraft(this.#row(id))
    })
  }

  cancel(id: string): Draft {
    const { store, jobs } = this.#services
    store.write(() => jobs.stop(this.#row(id).jobId, 'cancelled'))
    return this.#toDraft(this.#row(id))
  }

  dismiss(id: string): void {
    this.#services.store.write(() => {
      this.cancel(id)
      this.#setDismissed(id, 1)
    })
  }

  restore(id: string): void {
    this.#services.store.write(() => this.#setDismissed(this.#row(id).id, 0))
  }

  #setDismissed(id: string, dismissed: Flag): void {
    const { store } = this.#services
    store.run(db.updateTable('drafts').set({ dismissed }).where('id', '=', id))
    store.changed('drafts')
  }

  async #run({ job, loop, write }: JobRun): Promise<Outcome> {
    const { store, jobs } = this.#services
    const { brief, model } = getProject(this.#services, job.projectId)
    const skills = this.#services.toolbox.skills()
    // The time counts from the request, so one that waited in the queue through a restart is not paid for late.
    const left = job.createdAt + TIME_LIMIT_MS - Date.now()
    if (left <= 0 || !model) return { kind: 'failed', reason: TIMED_OUT }

    function accept(reply: string): Judgement {
      try {
        const preset = toJson(readDraft(reply, skills))
        const commit = (): void => void store.run(db.updateTable('drafts').set({ preset }).where('jobId', '=', job.id))
        return { kind: 'completed', commit }
      } catch (error) {
        return { kind: 'again', message: `${explain(error)}\nReply again with the whole JSON object.` }
      }
    }

    const { promise: overdue, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, left)
    const writing = loop({
      model,
      system: draftPrompt(skills),
      opening: () => brief,
      schema: draftSchema(),
      tools: [],
      mode: 'ask',
      policy: 'changes',
      writes: 'scratch',
      neverHolds: true,
      accept,
    }).finally(() => clearTimeout(timer))
    // Stopping the job aborts its call, which the loop still settles in the ledger before it ends.
    return Promise.race([
      writing,
      overdue.then(() => write(() => jobs.stop(job.id, 'error', TIMED_OUT))).then(() => writing),
    ])
  }

  #changed({ projectId, status, error }: Job): void {
    const { store } = this.#services
    store.changed('drafts')
    if (STATUSES[status] === 'running') return
    const ready = status === 'completed'
    trace(store, projectId, {
      type: ready ? 'done' : 'error',
      text: ready ? 'The draft is ready.' : (error ?? 'The draft was cancelled.'),
    })
  }

  #row(id: string): DraftRow {
    const row = this.#services.store.get(drafts.where('id', '=', id))
    if (!row) throw new MusterError('not_found', `There is no draft "${id}".`)
    return row
  }

  #toDraft({ id, projectId, jobId, preset }: DraftRow): Draft {
    const { status, error, createdAt } = this.#services.jobs.get(jobId)
    const { brief: request, model, costUsd, costEstimated } = getProject(this.#services, projectId)
    const shown = error === TIMED_OUT ? 'timedOut' : STATUSES[status]
    return {
      id,
      projectId,
      request,
      model,
      status: shown,
      error,
      preset: fromJson(preset),
      costUsd,
      costEstimated,
      createdAt,
    }
  }
}
