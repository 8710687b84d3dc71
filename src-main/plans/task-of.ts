import type { Job, JobKind } from '../jobs/types.ts'
import type { Store } from '../store/store.ts'
import { settleAtCommit } from './run/progress.ts'
import type { PlanServices } from './services.ts'
import type { TaskRow } from './tables.ts'
import { getTask } from './tasks.ts'

export function taskOf(store: Store, { projectId, taskKey }: Job): TaskRow {
  return getTask(store, { projectId, key: taskKey ?? '' })
}

/** Calls `follow` when a task's job moves. Code that cancels or interrupts a job updates the job's task itself. */
export function watchesTask(services: PlanServices, follow: (task: TaskRow, job: Job) => void): JobKind['changed'] {
  return (job) => {
    if (job.status === 'completed') settleAtCommit(services, job.projectId)
    else if (job.status !== 'cancelled' && job.status !== 'interrupted') follow(taskOf(services.store, job), job)
  }
}
