import { formatMinute } from '../../contract/format.ts'
import type { ModelChoice } from '../../contract/models.ts'
import type { Job } from '../../jobs/types.ts'
// What an attempt at a task with `reuse: true` does besides its work.
import { userWords } from '../../memory/notes.ts'
import { listPlaybooks } from '../../memory/playbooks.ts'
import { copyMemoryUsed } from '../../memory/used.ts'
import { projectRow, readBrief } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { fromJson, toJson } from '../../store/query.ts'
import { copyCalculations } from '../../tools/calculations.ts'
import { copyAcross } from '../../workspace/history/copy-across.ts'
import { copyReads } from '../../workspace/reads.ts'
import { modelOfTask } from '../attempt/other-models.ts'
import { filesForTask } from '../attempt/task-files.ts'
import type { Result } from '../delivery/deliver.ts'
import { handoverOf } from '../delivery/handover.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { directDependencies, getTask, isLeaf, updateTask } from '../tasks.ts'
import { footprintOf, holdsIn } from './footprint.ts'
import { findReusable, hashBasis } from './reuse.ts'

/** A result, with the step that records it once the task has finished. */
export interface Reused extends Result {
  record: () => void
}

/** It names the model that the plan asks for, also where a failure has moved the task up to the main one. */
async function basisOf(services: PlanServices, task: TaskRow, main: ModelChoice): Promise<string> {
  const { store, workspace } = services
  const { projectId, agentId } = task
  const results = directDependencies(store, task).map((key) => getTask(store, { projectId, key }))
  const { files } = await filesForTask(workspace, task, { room: 0, hasDependencies: results.length > 0 })
  return hashBasis(store, {
    task,
    isLeaf: isLeaf(task),
    instructions: readBrief(store, projectId).instructions,
    directions: userWords(store, projectId),
    playbooks: listPlaybooks(store),
    model: (await modelOfTask(services, { projectId, agentId, isFast: task.model === 'fast' })) ?? main,
    results,
    files,
  })
}

/** Notes what an attempt begins with. A rework builds on the last result, so it has a basis only while that one holds. */
export async function noteBasis(services: PlanServices, task: TaskRow, main: ModelChoice): Promise<void> {
  const { store, workspace } = services
  const basis = await basisOf(services, task, main)
  const last = fromJson(task.footprint)
  const holds = !task.request || (last?.basis === basis && (await holdsIn(workspace, task.projectId, last)))
  store.write(() => updateTask(store, task, { basis: holds ? basis : null }))
}

/** Gives the step that keeps a finished attempt's result for later runs, unless its basis has changed under it. */
export async function keepForReuse(
  services: PlanServices,
  task: TaskRow,
  jobId: number,
  main: ModelChoice,
): Promise<() => void> {
  const { store } = services
  const footprint =
    task.basis === (await basisOf(services, task, main)) ? await footprintOf(services, task, jobId) : null
  return () => updateTask(store, getTask(store, task), { footprint: footprint && toJson(footprint) })
}

/** Takes an earlier run's result with the files that it wrote, if there is one that still holds. It is safe to repeat. */
export async function takeEarlierResult(
  services: PlanServices,
  job: Job,
  task: TaskRow,
  main: ModelChoice,
): Promise<Reused | undefined> {
  const { store, workspace } = services
  const { projectId, key: taskKey, agentId } = task
  const run = projectRow(store, projectId)
  // A task that has a result is running again because somebody wants a new one.
  if (run.seriesId === null || run.fresh || task.output !== null) return undefined
  const basis = await basisOf(services, task, main)
  const earlier = await findReusable(services, { run, key: taskKey, basis, folderId: projectId })
  const wrote = Object.entries(earlier?.made.wrote ?? {})
  // Another task of this run may have taken the name of one of its files.
  if (!earlier || wrote.some(([path, hash]) => ![hash, ''].includes(workspace.hash(projectId, path)))) return undefined

  const author = { jobId: job.id, taskKey }
  for (const [path] of wrote)
    await copyAcross(services, earlier.projectId, { projectId, path, author, force: true, once: `${job.id}:${path}` })
  const { result, saveAs, files, note } = handoverOf(services, earlier)
  const reusedAt = earlier.reusedAt ?? earlier.finishedAt ?? Date.now()
  return {
    output: earlier.output,
    handover: { result: result === 'note' ? 'note' : 'file', saveAs, files, note, jobId: job.id },
    record() {
      // The receipt and the check of citations go by what was read and calculated.
      copyReads(store, earlier, { projectId, ...author })
      copyMemoryUsed(store, earlier, projectId)
      copyCalculations(store, earlier.projectId, projectId, earlier.made.calculations)
      updateTask(store, getTask(store, task), { footprint: earlier.footprint, reusedAt })
      const text = `Reused the result of ${formatMinute(reusedAt)}, since nothing that it depends on has changed.`
      trace(store, projectId, { type: 'message', taskKey, agentId, text })
    },
  }
}
