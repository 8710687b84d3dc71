import type { Answer, Signal } from '../../contract/signals.ts'
import { graphHasJobs } from '../../jobs/queue/queue.ts'
import { projectRow } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { joinSections, listSome } from '../../prompts/sections.ts'
import { openKinds } from '../../signals/signals.ts'
import type { Store } from '../../store/store.ts'
import { aboutTask, recordEdit } from '../changes/record.ts'
import { recheckSiblings } from '../changes/send-back.ts'
import { nextToReview, setOutputs } from '../delivery/outputs.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { getTask, isLeaf, updateTask } from '../tasks.ts'
import { finishRun } from './ending.ts'
import { takePlainNames } from './hand-ins.ts'
import { passOn, reopen, setOutput, settleAtCommit, stopDependants } from './progress.ts'
import { moveTask } from './transitions.ts'

/** Acts on the user's answer at a gate or to a person's step. */
export function applyAnswer(services: PlanServices, { projectId, kind, taskKey, answer }: Signal): void {
  if ((kind !== 'decision' && kind !== 'task') || taskKey === null || answer === null) return
  const task = getTask(services.store, { projectId, key: taskKey })
  const what = kind === 'decision' ? decide(services, task, answer) : finishStep(services, task, answer)
  trace(services.store, projectId, { type: 'message', taskKey, text: joinSections(what, answer.note) })
  if (answer.action === 'reject' && isOver(services.store, projectId)) finishRun(services.store, projectId)
}

/** With nothing left to run, ask or check, the run needs no process to go on with it. */
function isOver(store: Store, projectId: string): boolean {
  if (projectRow(store, projectId).status !== 'running' || graphHasJobs(store, projectId)) return false
  return openKinds(store, projectId).length === 0 && nextToReview(store, projectId).length === 0
}

function decide(services: PlanServices, task: TaskRow, { action, note, output }: Answer): string {
  const { store } = services
  const edited = action !== 'reject' && output !== undefined && output !== task.output
  if (edited) {
    recordEdit(store, task.projectId, aboutTask(task), task.output ?? '', output)
    setOutput(services, task, output)
  }
  if (isLeaf(task) && (edited || action === 'changes')) recheckSiblings(store, task.projectId, task)
  if (action === 'changes') {
    reopen(services, task, { text: note ?? '' })
    return `You asked for changes to "${task.title}".`
  }
  if (action === 'reject') {
    updateTask(store, task, { decision: 'rejected', delivered: 0 })
    setOutputs(store, task, [])
    stopDependants(services, task, 'cancel')
    return `You rejected "${task.title}".`
  }
  updateTask(store, task, { decision: 'approved' })
  if (task.unmet === 0) passOn(services, task)
  else settleAtCommit(services, task.projectId)
  return `You ${edited ? 'edited and approved' : 'approved'} "${task.title}".`
}

function finishStep(services: PlanServices, task: TaskRow, { action, note, files: given = [] }: Answer): string {
  if (action === 'reject') {
    moveTask(services.store, task, 'cancel', { finishedAt: Date.now() })
    stopDependants(services, task, 'cancel')
    return `"${task.title}" was declined.`
  }
  const files = takePlainNames(services, task, given)
  const handedIn = files.length > 0 && `Files handed in:\n${listSome(files, files.length)}`
  setOutput(services, task, joinSections(note, handedIn), {
    files: [],
    jobId: 0,
    ...(handedIn ? { result: 'note', handedIn: files, note: note?.trim() || null } : { result: 'file', note: null }),
  })
  moveTask(services.store, task, 'finish')
  passOn(services, task)
  return `"${task.title}" was done.`
}
