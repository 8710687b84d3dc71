import { MusterError } from '../../contract/errors.ts'
import { addDirection } from '../../projects/directions.ts'
import { liveProjectRow } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { aboutTask } from '../changes/record.ts'
import { listOutputs, reviewAgain } from '../delivery/outputs.ts'
import { openStage } from '../run/stages.ts'
import type { PlanServices } from '../services.ts'
import { getTask } from '../tasks.ts'

/** Sends a note to one task or to the whole run. The loop hands it to each job concerned at its next turn. */
export function steer(
  services: PlanServices,
  { projectId, key, text }: { projectId: string; key?: string; text: string },
): void {
  const { store } = services
  const project = liveProjectRow(store, projectId)
  const task = key === undefined ? undefined : getTask(store, { projectId, key })
  if ((task ?? project).status === 'done') {
    const what = task ? `"${task.title}"` : 'This run'
    throw new MusterError('conflict', `${what} has finished, so a note would not reach it.`, 'Ask for changes instead.')
  }
  const about = task ? aboutTask(task) : 'the whole run'
  addDirection(store, projectId, { kind: 'steer', about, text, taskKey: key })
  trace(store, projectId, { type: 'message', taskKey: key, text: `You sent a note to ${about}.\n\n${text}` })
  // An output that passed an earlier round must follow the note too. A review under way has its batch already.
  if (task || openStage(services, projectId)) return
  for (const { path, verdict } of listOutputs(store, projectId)) {
    if (verdict === 'passed') reviewAgain(store, projectId, path)
  }
}
