import { agentRow } from '../../crews/agents.ts'
import { outsideActions } from '../../jobs/loop/journal.ts'
import { graphHasJobs } from '../../jobs/queue/queue.ts'
import { unroutedDirections } from '../../projects/directions.ts'
import { projectRow } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { hasOpenDecision, openKinds, raiseSignal } from '../../signals/signals.ts'
import { fromJson, toFlag, toJson } from '../../store/query.ts'
import { editedHandover } from '../delivery/handover.ts'
import { setOutputs } from '../delivery/outputs.ts'
import { inOrder, reachable } from '../format/graph.ts'
import { isOutsideOutputs } from '../format/output-names.ts'
import type { AttemptInput } from '../job-inputs.ts'
import type { PlanServices } from '../services.ts'
import type { ChangeRequest, Handover, TaskRow } from '../tables.ts'
import { personOf } from '../task-views.ts'
import {
  awaitsDelivery,
  directDependants,
  getTask,
  isCleared,
  isLeaf,
  isStopped,
  loadGraph,
  updateTask,
} from '../tasks.ts'
import { enterStage, REVIEW, ROUTE } from './stages.ts'
import { outdate } from './structure.ts'
import { moveTask } from './transitions.ts'

// How a run moves on. Each step touches only the tasks next to it, in the transaction of whatever caused it.

/** Hands a task to its agent or its person, once its dependencies are cleared. */
export function makeReady(services: PlanServices, task: TaskRow): void {
  const { store, jobs } = services
  const { projectId, key: taskKey, agentId } = task
  const transition = task.status === 'pending' ? 'handOut' : 'requeue'
  const person = personOf(store, task)
  if (person !== null) {
    const request = fromJson(task.request)
    const question = request ? `${task.instructions}\n\nChanges asked for: ${request.text}` : task.instructions
    raiseSignal(store, { projectId, taskKey, kind: 'task', question, detail: { person } })
    return moveTask(store, task, transition, { startedAt: Date.now(), finishedAt: null })
  }
  const agent = agentId === null ? undefined : agentRow(store, agentId)
  if (agent?.archived)
    return failTask(services, task, `${agent.name} was archived. Continue gives the task to someone else.`)
  const last = task.jobId === null ? undefined : jobs.get(task.jobId)
  if (last?.status === 'cancelled' || last?.status === 'interrupted') {
    moveTask(store, task, transition)
    return jobs.resume(last.id)
  }
  const earlier = (last?.kind === 'task' && last.input?.actions) || []
  const input: AttemptInput | null =
    last?.status === 'error'
      ? { failure: last.error ?? '', actions: [...earlier, ...outsideActions(store, last.id)] }
      : null
  // Work that has failed, or has been sent back, moves up to the main model.
  const isFast = toFlag(task.model === 'fast' && input === null && task.request === null)
  const jobId = jobs.queue({
    projectId,
    taskKey,
    agentId,
    input,
    isFast,
    kind: 'task',
    lane: 'graph',
    priority: task.rank,
  })
  moveTask(store, task, transition, { jobId })
}

/** The only way in which an output changes, so no approval can outlive the output that it was given for. */
export function setOutput(
  services: PlanServices,
  task: TaskRow,
  output: string,
  handover: Handover = editedHandover(services, task, output),
): void {
  const { store } = services
  // A task that was marked done by hand has no output, but others may have built on it all the same.
  const wasFinished = task.output !== null || task.status === 'done'
  // A person's new files can have the names of their old ones.
  const isNew = task.output !== output || handover.handedIn !== undefined
  if (wasFinished && isNew) for (const later of builtOn(services, task)) outdate(services, later)
  updateTask(store, task, {
    output,
    handover: toJson(handover),
    revision: task.revision + 1,
    decision: null,
    delivered: 0,
    footprint: null,
    reusedAt: null,
  })
}

/** Takes a finished task to its gate, or past it: a leaf is delivered, and any other task's dependants may start. */
export function passOn(services: PlanServices, finished: TaskRow): void {
  const { store } = services
  const passing = [finished]
  for (const task of passing) {
    if (!isCleared(task) || isLeaf(task)) raiseGateOrDeliver(services, task)
    else {
      for (const key of directDependants(store, task)) {
        const dependant = getTask(store, { projectId: task.projectId, key })
        updateTask(store, dependant, { unmet: dependant.unmet - 1 })
        if (dependant.unmet > 0) continue
        if (dependant.status === 'pending') makeReady(services, dependant)
        // A task that was done earlier holds back what follows until all that it rests on is cleared again.
        else if (dependant.status === 'done') passing.push(dependant)
      }
    }
  }
  settleAtCommit(services, finished.projectId)
}

/** What a finished task needs for itself: a decision at its gate, or as a leaf, its file. */
function raiseGateOrDeliver({ store, jobs, workspace }: PlanServices, task: TaskRow): void {
  const { projectId, key: taskKey, agentId, gate } = task
  if (gate !== null && task.decision === null) {
    if (hasOpenDecision(store, projectId, taskKey)) return
    // A leaf's work is its outputs. Any other task can write only drafts, under work/.
    const isWork = (path: string): boolean => (isLeaf(task) ? !isOutsideOutputs(path) : path.startsWith('work/'))
    const files = workspace.writtenBy(projectId, taskKey).filter(isWork)
    // Its tools change its files in place, so these are no longer what was approved.
    if (!task.delivered && files.length > 0) setOutputs(store, task, [])
    raiseSignal(store, { projectId, taskKey, agentId, kind: 'decision', question: gate, detail: { files } })
  } else if (awaitsDelivery(task)) {
    if (task.jobId !== null && isDelivering(jobs.get(task.jobId))) return
    updateTask(store, task, { jobId: jobs.queue({ projectId, taskKey, kind: 'deliver', lane: 'graph', input: null }) })
  }
}

const isDelivering = (job: { kind: string; status: string }): boolean =>
  job.kind === 'deliver' && (job.status === 'queued' || job.status === 'running')

/** Runs a finished task again, as a new attempt. */
export function reopen(services: PlanServices, task: TaskRow, request: ChangeRequest): void {
  moveTask(services.store, task, 'redo', { request: toJson(request) })
  if (task.unmet === 0) makeReady(services, task)
  else settleAtCommit(services, task.projectId)
}

export function failTask(services: PlanServices, task: TaskRow, error: string): void {
  const { projectId, key: taskKey, agentId } = task
  moveTask(services.store, task, 'fail', { error, finishedAt: Date.now() })
  trace(services.store, projectId, { type: 'error', taskKey, agentId, text: `"${task.title}" failed. ${error}` })
  stopDependants(services, task, 'block')
}

type Stop = 'block' | 'cancel'

/** Stops the tasks that wait for this one, directly or through others. Other branches go on. */
export function stopDependants(services: PlanServices, { projectId, key }: TaskRow, stop: Stop): void {
  const { store } = services
  reachable([key], (from) =>
    directDependants(store, { projectId, key: from }).filter((next) => {
      const task = getTask(store, { projectId, key: next })
      if (task.status !== 'pending') return task.status === 'done'
      moveTask(store, task, stop)
      return true
    }),
  )
  settleAtCommit(services, projectId)
}

/** The tasks whose result or attempt rests on this one's result, directly or through others. */
function builtOn({ store }: PlanServices, { projectId, key }: TaskRow): TaskRow[] {
  // What follows a task that is stale already was marked with it, which keeps the rerun of a long chain linear.
  const keys = reachable([key], (from) =>
    directDependants(store, { projectId, key: from }).filter((next) => {
      const task = getTask(store, { projectId, key: next })
      return task.status === 'done' ? !task.stale : task.jobId !== null
    }),
  )
  return Array.from(keys, (later) => getTask(store, { projectId, key: later }))
}

/** Brings the whole graph in line with its rules: at a start, and after an edit. It is safe to repeat. */
export function reconcile(services: PlanServices, projectId: string): void {
  const { store } = services
  const passed = new Set<string>()
  const stopped = new Map<string, Stop>()
  for (const task of inOrder(loadGraph(store, projectId))) {
    const unmet = task.dependsOn.filter((key) => !passed.has(key)).length
    const inherited = task.dependsOn.map((key) => stopped.get(key)).find(Boolean)
    if (unmet > 0 && (task.status === 'ready' || task.status === 'running')) outdate(services, task)
    if (task.status === 'pending' || task.status === 'blocked') moveTask(store, task, inherited ?? 'unblock', { unmet })
    else updateTask(store, task, { unmet })

    if (task.status === 'pending' && unmet === 0) makeReady(services, task)
    if (task.status === 'done' && unmet === 0) raiseGateOrDeliver(services, task)
    if (isCleared(task) && unmet === 0) passed.add(task.key)
    const stops = task.decision === 'rejected' ? 'cancel' : isStopped(task) ? 'block' : inherited
    if (stops) stopped.set(task.key, stops)
  }
  if (unroutedDirections(store, projectId).length > 0) enterStage(services, projectId, ROUTE)
  settleAtCommit(services, projectId)
}

/** When nothing is left to run or to wait for, the review job ends the run. */
export function settleAtCommit(services: PlanServices, projectId: string): void {
  const { store } = services
  store.beforeCommit(`settle ${projectId}`, () => {
    if (graphHasJobs(store, projectId)) return
    const { status } = projectRow(store, projectId)
    const waits = openKinds(store, projectId).some((kind) => kind === 'decision' || kind === 'task')
    if ((status === 'running' || status === 'review') && !waits) enterStage(services, projectId, REVIEW)
  })
}
