import type { z } from 'zod'
import { MusterError } from '../../../contract/errors.ts'
import type { outputMethods } from '../../../contract/outputs.ts'
import { updateProject } from '../../../projects/projects.ts'
import { trace } from '../../../projects/trace.ts'
import { openSignals } from '../../../signals/signals.ts'
import { toJson } from '../../../store/query.ts'
import { assertAtRest } from '../../run/pause.ts'
import { resetTask } from '../../run/rerun.ts'
import { dropStage } from '../../run/stages.ts'
import { beginRun } from '../../run/start.ts'
import type { PlanServices } from '../../services.ts'
import { getTask, updateTask } from '../../tasks.ts'
import { getOutput } from './receipt.ts'

type Request = z.output<(typeof outputMethods)['outputs.revise']['input']>

/** "Ask for changes": the output's task runs again, told to edit that file, and the result is reviewed anew. */
export async function reviseOutput(
  services: PlanServices,
  { projectId, path, request, confirmed }: Request,
): Promise<void> {
  const { store, workspace, jobs } = services
  getOutput(store, projectId, path)
  if (!confirmed && workspace.editedByUser(projectId, path)) {
    throw new MusterError(
      'conflict',
      `You have edited ${path} since it was written.`,
      'Confirm to change it all the same. Your version stays in its history.',
    )
  }
  store.write(() => {
    assertAtRest(store, projectId)
    const task = getTask(store, { projectId, key: getOutput(store, projectId, path).taskKey })
    if (openSignals(store, projectId).some(({ taskKey }) => taskKey === task.key)) {
      throw new MusterError('invalid', `"${task.title}" is waiting for your answer.`, 'Answer it first.')
    }
    resetTask(services, task)
    updateTask(store, task, { request: toJson({ text: request, path }) })
    trace(store, projectId, {
      type: 'message',
      taskKey: task.key,
      text: `You asked for changes to ${path}.\n\n${request}`,
    })
    dropStage(services, projectId)
    updateProject(store, projectId, { paused: 0 })
    beginRun(services, projectId)
    jobs.dispatch(projectId)
  })
}
