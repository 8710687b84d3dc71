import { toErrorShape } from '../../../src-main/contract/errors.ts'
import type { MethodInput } from '../../../src-main/contract/methods.ts'
import { UNDER_WAY } from '../../../src-main/contract/projects.ts'
import { call } from '../../app/client.ts'
import { useProjects } from '../../app/projects.ts'
import { toast, toastError } from '../../app/toast.ts'
import type { Scope } from './scope.tsx'

export type TaskChange = Omit<MethodInput<'tasks.update'>, 'projectId' | 'key'>

const RETRY_MS = 250

/** Makes a change to the plan. A refusal says why, and one that a pause would lift offers the pause. */
export function edit(projectId: string, work: () => Promise<unknown>): void {
  work().catch((error: unknown) => {
    if (!needsPause(projectId, error)) return toastError(error)
    toast(toErrorShape(error).message, {
      action: { label: 'Pause and apply', run: () => afterPause(projectId, work) },
    })
  })
}

export function needsPause(projectId: string, error: unknown): boolean {
  const status = useProjects.getState().byId.get(projectId)?.status
  return toErrorShape(error).code === 'conflict' && (status === 'running' || status === 'review')
}

/** A pause lets the calls in flight finish, and no event marks the last of them, so `work` is tried until then. */
export async function afterPause<Result>(projectId: string, work: () => Promise<Result>): Promise<Result> {
  let project = await call('projects.get', { projectId })
  if (UNDER_WAY.includes(project.status)) {
    await call('projects.pause', { projectId })
    toast('Paused. Your change follows once the calls under way have finished.')
  }
  for (;;) {
    try {
      return await work()
    } catch (error) {
      project = await call('projects.get', { projectId })
      if (!needsPause(projectId, error) || project.hold !== 'paused') throw error
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    }
  }
}

/** With `undo`, a toast tells what happened and offers to take it back. */
export function changeTask(
  projectId: string,
  key: string,
  change: TaskChange,
  undo?: { told: string; change: TaskChange },
): void {
  edit(projectId, async () => {
    await call('tasks.update', { projectId, key, ...change })
    if (undo) toast(undo.told, { undo: () => changeTask(projectId, key, undo.change) })
  })
}

export function link({ projectId, tasks }: Scope, from: string, to: string): void {
  const dependsOn = tasks.getState().byKey.get(to)?.dependsOn ?? []
  if (!dependsOn.includes(from)) changeTask(projectId, to, { dependsOn: [...dependsOn, from] })
}

export function unlink({ projectId, tasks }: Scope, from: string, to: string): void {
  const { byKey } = tasks.getState()
  const dependsOn = byKey.get(to)?.dependsOn ?? []
  const told = `“${byKey.get(to)?.title}” no longer waits for “${byKey.get(from)?.title}”.`
  changeTask(projectId, to, { dependsOn: dependsOn.filter((key) => key !== from) }, { told, change: { dependsOn } })
}

export function removeTask({ projectId, tasks }: Scope, key: string): void {
  edit(projectId, async () => {
    const title = tasks.getState().byKey.get(key)?.title
    await call('tasks.remove', { projectId, key })
    toast(`Removed “${title}”.`, { undo: () => edit(projectId, () => call('tasks.restore', { projectId, key })) })
  })
}
