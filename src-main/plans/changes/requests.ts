import type { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import type { outputMethods } from '../../contract/outputs.ts'
import { addDirection } from '../../projects/directions.ts'
import { updateProject } from '../../projects/projects.ts'
import { trace } from '../../projects/trace.ts'
import { openSignals } from '../../signals/signals.ts'
import { toJson } from '../../store/query.ts'
import { getOutput } from '../delivery/review/receipt.ts'
import { assertAtRest } from '../run/pause.ts'
import { resetTask } from '../run/rerun.ts'
import { dropStage } from '../run/stages.ts'
import { beginRun } from '../run/start.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { getTask, loadGraph, updateTask } from '../tasks.ts'
import { isAgentsResult, recheckSiblings } from './send-back.ts'

type Request = z.output<(typeof outputMethods)['outputs.revise']['input']>

/** "Ask for changes": the output's task runs again, told to edit that file, and then it and its siblings are reviewed anew. */
export async function reviseOutput(
  services: PlanServices,
  { projectId, path, request, confirmed }: Request,
): Promise<void> {
  const { store, workspace } = services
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
    addDirection(store, projectId, { kind: 'change', about: path, text: request })
    runChange(services, projectId, task)
  })
}

/** "Ask for changes" on the whole project. The run begins by routing the request to the task that owns the fact. */
export function reviseProject(services: PlanServices, projectId: string, request: string): void {
  const { store } = services
  assertAtRest(store, projectId)
  if (!loadGraph(store, projectId).some(isAgentsResult)) {
    throw new MusterError(
      'conflict',
      'No agent has finished a task yet, so there is no work to change.',
      'Revise the plan instead.',
    )
  }
  trace(store, projectId, { type: 'message', text: `You asked for changes to the whole project.\n\n${request}` })
  addDirection(store, projectId, { kind: 'change', about: 'the whole project', text: request, unrouted: true })
  runChange(services, projectId)
}

function runChange(services: PlanServices, projectId: string, task?: TaskRow): void {
  const { store, jobs } = services
  recheckSiblings(store, projectId, task)
  dropStage(services, projectId)
  updateProject(store, projectId, { paused: 0 })
  beginRun(services, projectId)
  jobs.dispatch(projectId)
}
