import { UNFINISHED } from '../../jobs/queue/queue.ts'
import type { Job } from '../../jobs/types.ts'
import { queryBuilder } from '../../store/query.ts'
import type { Revision } from '../job-inputs.ts'
import type { PlanServices } from '../services.ts'
import type { PlanTables } from '../tables.ts'

// A stage is a job about the whole graph: planning it, routing a request to its tasks, or reviewing its outputs.
// A project has one stage at a time.

type Stage = { kind: 'plan'; input: Revision | null } | { kind: 'route' | 'review'; input: null }

export const ROUTE: Stage = { kind: 'route', input: null }
export const REVIEW: Stage = { kind: 'review', input: null }

const db = queryBuilder<PlanTables>()

/** The stage that has not come to its end, if there is one. */
export function openStage({ store, jobs }: PlanServices, projectId: string): Job | undefined {
  const row = store.get(db.selectFrom('stages').select('jobId').where('projectId', '=', projectId))
  const job = row && jobs.get(row.jobId)
  return job?.status === 'completed' || job?.status === 'error' ? undefined : job
}

/** Picks up the stage's job where it was cut off, so that its calls are not paid for again, or queues a new one. */
export function enterStage(services: PlanServices, projectId: string, stage: Stage): void {
  const { store, jobs } = services
  const open = openStage(services, projectId)
  if (open?.kind === stage.kind) return jobs.resume(open.id)
  const jobId = jobs.queue({ projectId, lane: 'graph', ...stage })
  store.run(db.replaceInto('stages').values({ projectId, jobId }))
}

/** Drops the open stage, because what it has read is no longer true. */
export function dropStage(services: PlanServices, projectId: string): void {
  const open = openStage(services, projectId)
  if (open && UNFINISHED.includes(open.status)) services.jobs.stop(open.id, 'cancelled')
  services.store.run(db.deleteFrom('stages').where('projectId', '=', projectId))
}
