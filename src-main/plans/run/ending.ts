import { count } from '../../contract/format.ts'
import { OUTCOMES } from '../../contract/outcome.ts'
import { UNDER_WAY } from '../../contract/projects.ts'
import { unfinishedJobs } from '../../jobs/queue/queue.ts'
import { CUT_OFF } from '../../jobs/queue/reaper.ts'
import { projectRow, toSummary } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { openSignals } from '../../signals/signals.ts'
import type { Store } from '../../store/store.ts'
import { conclusion } from '../delivery/outcome.ts'
import { listOutputs } from '../delivery/outputs.ts'
import { descendants } from '../format/graph.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { awaitsDelivery, loadGraph } from '../tasks.ts'
import { moveProject, moveTask } from './transitions.ts'

// The ways in which a run ends.

export function finishRun(store: Store, projectId: string): void {
  const { verdict, problem } = conclusion(store, projectId)
  if (listOutputs(store, projectId).length === 0) {
    const graph = loadGraph(store, projectId)
    const failed = graph.find(({ status }) => status === 'failed')
    const cause = failed ? `"${failed.title}" failed. ${failed.error}` : (graph.find(awaitsDelivery)?.error ?? problem)
    return failRun(store, projectId, `The run ended with no output. ${cause ?? ''}`.trim())
  }
  moveProject(store, projectId, 'finish', { verdict, problem })
  traceTotals(store, projectId)
}

export function failRun(store: Store, projectId: string, problem: string): void {
  moveProject(store, projectId, 'fail', { problem })
  trace(store, projectId, { type: 'error', text: problem })
  traceTotals(store, projectId)
}

function traceTotals(store: Store, projectId: string): void {
  const { tasksDone, tasksTotal, costUsd, tokens, outcome } = toSummary(projectRow(store, projectId))
  const outputs = listOutputs(store, projectId).length
  const cost =
    costUsd === null
      ? `cost unknown, ${count(tokens, 'token')}`
      : `about $${(costUsd && Math.max(costUsd, 0.0001)).toFixed(4)}`
  const text = `${OUTCOMES[outcome ?? 'done'].word}. ${tasksDone} of ${tasksTotal} tasks finished; ${count(outputs, 'output')}; ${cost}.`
  trace(store, projectId, { type: 'done', text })
}

/** A task that never started has no end either. */
const endOf = (task: TaskRow): Pick<TaskRow, 'finishedAt'> => ({ finishedAt: task.startedAt && Date.now() })

export function cancelRun({ store }: PlanServices, projectId: string, endsRun: boolean): void {
  if (endsRun) moveProject(store, projectId, 'cancel')
  // A run that has failed can still have tasks that wait for a person.
  if (!endsRun && projectRow(store, projectId).status !== 'failed') return
  for (const task of loadGraph(store, projectId)) {
    const ended = task.status === 'done' || task.status === 'failed' || (task.status === 'blocked' && !endsRun)
    if (!ended) moveTask(store, task, 'cancel', endOf(task))
  }
  if (endsRun) traceTotals(store, projectId)
}

/** Fails a run whose holder died while it was moving. Its jobs keep their journals, for Continue. */
export function reapRun({ store, jobs }: PlanServices, projectId: string): void {
  const { status, hold, paused } = projectRow(store, projectId)
  if (!UNDER_WAY.includes(status)) return
  const cutOff = unfinishedJobs(store, projectId).filter((job) => job.lane === 'graph' && job.status !== 'waiting')
  const running = cutOff.filter((job) => job.status === 'running')
  if (paused) {
    for (const { id } of running) {
      jobs.stop(id, 'interrupted', CUT_OFF)
      jobs.resume(id)
    }
    return
  }
  if (cutOff.length === 0 || (running.length === 0 && hold !== null)) return

  for (const { id } of cutOff) jobs.stop(id, 'interrupted', CUT_OFF)
  const graph = loadGraph(store, projectId)
  const asking = openSignals(store, projectId).flatMap(({ taskKey }) => taskKey ?? [])
  const waiting = new Set([...asking, ...descendants(graph, asking)])
  for (const task of graph) {
    if (['pending', 'ready', 'running'].includes(task.status) && !waiting.has(task.key)) {
      moveTask(store, task, 'fail', { error: 'Interrupted.', ...endOf(task) })
    }
  }
  failRun(store, projectId, 'The run was interrupted: Muster stopped unexpectedly. Continue picks it up where it was.')
}
