import { type Insertable, type Selectable, sql } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { withdrawSignals } from '../../signals/signals.ts'
import { fromJson, prepare, queryBuilder, toFlag, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { JobTables } from '../tables.ts'
import type { Job, JobKind, Jobs, JobStatus, Lane, NewJob } from '../types.ts'

export const UNFINISHED: readonly JobStatus[] = ['queued', 'running', 'waiting']
const RESUMABLE: readonly JobStatus[] = ['waiting', 'cancelled', 'interrupted']

const db = queryBuilder<JobTables>()
const jobs = db.selectFrom('jobs').selectAll()
const jobById = prepare((p: { id: number }) => jobs.where('id', '=', p.id))
const insertJob = prepare((p: Insertable<JobTables['jobs']>) => db.insertInto('jobs').values({ ...p }))
const updateJob = prepare(
  ({ id, ...p }: Pick<Job, 'id' | 'status' | 'awaitsModel' | 'error' | 'startedAt' | 'finishedAt'>) =>
    db.updateTable('jobs').set(p).where('id', '=', id),
)
const running = prepare((p: { projectId: string }) =>
  db.selectFrom('jobs').select(['id', 'lane']).where('projectId', '=', p.projectId).where('status', '=', 'running'),
)
const nextInLane = prepare((p: { projectId: string; lane: Lane; limit: number; held: string }) =>
  jobs
    .where('projectId', '=', p.projectId)
    .where('status', '=', 'queued')
    .where('lane', '=', p.lane)
    .where(
      sql<boolean>`coalesce(chatId, agentId || iif(isFast, ' fast', ''), kind) not in (select value from json_each(${p.held}))`,
    )
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('jobs as parent')
            .select('parent.id')
            .whereRef('parent.id', '=', 'jobs.parentId')
            .where('parent.status', '=', 'running'),
        ),
      ),
    )
    .orderBy('priority', 'desc')
    .orderBy('id')
    .limit(p.limit),
)
const anyOfGraph = prepare((p: { projectId: string }) =>
  db
    .selectFrom('jobs')
    .select('id')
    .where('projectId', '=', p.projectId)
    .where('status', 'in', UNFINISHED)
    .where('lane', '=', 'graph')
    .limit(1),
)

const toJob = (row: Selectable<JobTables['jobs']>): Job => ({ ...row, input: fromJson(row.input) }) as Job

export function unfinishedJobs(store: Store, projectId: string): Job[] {
  return store.all(jobs.where('projectId', '=', projectId).where('status', 'in', UNFINISHED)).map(toJob)
}

export function runningJobs(store: Store, projectId: string): Pick<Job, 'id' | 'lane'>[] {
  return store.all(running({ projectId }))
}

/** `held` names those whose jobs are passed over, as a connection Signal lists them. */
export function queuedJobs(store: Store, projectId: string, lane: Lane, limit: number, held: string[]): Job[] {
  return store.all(nextInLane({ projectId, lane, limit, held: JSON.stringify(held) })).map(toJob)
}

/** The projects that have queued jobs and no holder. */
export function unclaimedWithQueue(store: Store): string[] {
  const query = queryBuilder<JobTables & ProjectTables>()
    .selectFrom('projects')
    .select('id')
    .where('id', 'not in', db.selectFrom('claims').select('projectId'))
    .where((eb) =>
      eb.exists(
        eb.selectFrom('jobs').select('id').whereRef('projectId', '=', 'projects.id').where('status', '=', 'queued'),
      ),
    )
  return store.all(query).map(({ id }) => id)
}

export function setAwaitsModel(store: Store, id: number, awaits: boolean): void {
  store.run(
    db
      .updateTable('jobs')
      .set({ awaitsModel: toFlag(awaits) })
      .where('id', '=', id)
      .where('status', '=', 'running'),
  )
}

export function graphHasJobs(store: Store, projectId: string): boolean {
  return store.get(anyOfGraph({ projectId })) !== undefined
}

/** The jobs' rows and their changes of status. `dispatch` is told of every project whose queue may have moved. */
export class Queue implements Jobs {
  readonly dispatch: (projectId: string) => void
  readonly #store: Store
  readonly #kinds = new Map<string, JobKind>()

  constructor(store: Store, dispatch: (projectId: string) => void) {
    this.#store = store
    this.dispatch = dispatch
  }

  // `kindOf` hands each behaviour only the jobs of its own kind.
  define: Jobs['define'] = (kind, behaviour) => void this.#kinds.set(kind, behaviour as unknown as JobKind)

  get = (id: number): Job => {
    const row = this.#store.get(jobById({ id }))
    if (!row) throw new MusterError('not_found', 'There is no such job.')
    return toJob(row)
  }

  queue = (job: NewJob): number => {
    const { id } = this.#store.run(
      insertJob({
        projectId: job.projectId,
        kind: job.kind,
        lane: job.lane,
        status: 'queued',
        priority: job.priority ?? 0,
        taskKey: job.taskKey,
        agentId: job.agentId,
        chatId: job.chatId,
        parentId: job.parentId,
        isFast: job.isFast ?? 0,
        awaitsModel: 0,
        input: toJson<unknown>(job.input),
        createdAt: Date.now(),
      }),
    )
    this.dispatch(job.projectId)
    return id
  }

  resume = (id: number): void => {
    const job = this.get(id)
    if (!RESUMABLE.includes(job.status)) return
    this.move(job, 'queued')
    this.dispatch(job.projectId)
  }

  stop: Jobs['stop'] = (id, status, reason) => {
    const job = this.get(id)
    if (!UNFINISHED.includes(job.status)) return
    if (job.startedAt !== null) withdrawSignals(this.#store, job.projectId, { jobId: id })
    this.move(job, status, reason)
    this.dispatch(job.projectId)
  }

  halt: Jobs['halt'] = (projectId, reason) => this.#kinds.forEach((kind) => kind.halt?.(projectId, reason))

  continue: Jobs['continue'] = (projectId) => this.#kinds.forEach((kind) => kind.continue?.(projectId))

  kindOf(job: Job): JobKind {
    const kind = this.#kinds.get(job.kind)
    if (!kind) throw new Error(`No feature defines jobs of the kind "${job.kind}".`)
    return kind
  }

  /** The one place where a job's status changes, so that its kind hears of every change. */
  move(job: Job, status: JobStatus, error: string | null = null): Job {
    const now = Date.now()
    const startedAt = job.startedAt ?? (status === 'running' ? now : null)
    const finishedAt = UNFINISHED.includes(status) ? null : now
    const change = { id: job.id, status, awaitsModel: 0, error, startedAt, finishedAt } as const
    this.#store.run(updateJob(change))
    const moved = { ...job, ...change }
    this.kindOf(job).changed(moved, job.status)
    return moved
  }
}
