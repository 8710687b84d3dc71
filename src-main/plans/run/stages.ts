import { UNFINISHED } from '../../jobs/queue/queue.ts'
import type { Job } from '../../jobs/types.ts'
import { queryBuilder } from '../../store/query.ts'
import type { PlanningInput } from '../job-inputs.ts'
import type { PlanServices } from '../services.ts'
import type { PlanTables } from '../tables.ts'

// Planning comes before a graph's tasks and review after them. Each is one job, of which a project has one at a time.

type Stage = { kind: 'plan'; input: PlanningInput } | { kind: 'review'; input: null }

export const REVIEW: Stage = { kind: 'review', input: null }

const db = queryBuilder<PlanTables>()

/** The planning or review job that has not come to its end, if there is one. */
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

/** Drops the open planning or review job, because what it has read is no longer true. */
export function dropStage(services: PlanServices, projectId: string): void {
  const open = openStage(services, projectId)
  if (open && UNFINISHED.includes(open.status)) services.jobs.stop(open.id, 'cancelled')
  services.store.run(db.deleteFrom('stages').where('projectId', '=', projectId))
}
