import type { CheckResult } from '../../contract/outputs.ts'
import type { Direction } from '../../contract/projects.ts'
import { listDirections } from '../../projects/directions.ts'
import { compareTexts } from '../../workspace/history/compare.ts'
import { outputsOfTask } from '../delivery/outputs.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { aboutTask, recordEdit } from './record.ts'

// The user's edit of an output outlives a rerun and a rework: the agent is told of it, and a result without it says so.

export function editedOutputs({ store, workspace }: PlanServices, task: TaskRow): string[] {
  return outputsOfTask(store, task).flatMap(({ path }) => (workspace.editedByUser(task.projectId, path) ? path : []))
}

/** Makes each edit that the user has saved in a task's files a direction, once. */
export async function recordFileEdits(services: PlanServices, task: TaskRow): Promise<void> {
  const { store, workspace } = services
  const { projectId } = task
  for (const path of editedOutputs(services, task)) {
    workspace.keep(projectId, path)
    const edit = await workspace.lastUserEdit(projectId, path)
    if (!edit) continue
    const directions = listDirections(store, projectId)
    if (!directions.some(({ kind, about, at }) => kind === 'edit' && about === path && at >= edit.at))
      store.write(() => recordEdit(store, projectId, path, edit.before, edit.after))
  }
}

/** A finding, where an agent's version lacks the user's last edit and the user has not asked for or typed another since. */
export async function checkEditKept(
  { store, workspace }: PlanServices,
  task: TaskRow,
  path: string,
): Promise<CheckResult[]> {
  const { projectId } = task
  const edit = await workspace.lastUserEdit(projectId, path)
  if (!edit?.isReplaced) return []
  const supersedes = ({ kind, about }: Direction): boolean =>
    kind === 'edit' ? about === aboutTask(task) : kind === 'change' && about === path
  if (listDirections(store, projectId).some((said) => said.at >= edit.at && supersedes(said))) return []
  const parts = await compareTexts(edit.before, edit.after, true)
  const texts = (kind: string): string[] => parts.flatMap(({ change, text }) => (change === kind && text.trim()) || [])
  const [added, removed] = [texts('added'), texts('removed')]
  const isKept =
    added.length > 0
      ? added.every((text) => edit.now.includes(text))
      : removed.length > 0 && removed.every((text) => edit.after.includes(text) || !edit.now.includes(text))
  // An edit that changed no text, such as one of the layout, cannot be looked for.
  const label = added.length + removed.length > 0 ? 'Your edit was replaced' : 'Your formatting may have been replaced'
  return isKept ? [] : [{ kind: 'edit', label, passed: false, detail: 'Your version is kept under Versions.' }]
}
