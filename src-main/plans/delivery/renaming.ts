import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { extensionOf, isForeign, kindOf } from '../../documents/formats.ts'
import { fromJson, toJson } from '../../store/query.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { getTask, updateTask } from '../tasks.ts'
import { handoverOf, isNamed, workFile } from './handover.ts'
import { findOutput, moveOutput } from './outputs.ts'

// A new name is no new work, whether the plan gives it or the user does in the folder.

const isFree = ({ store }: PlanServices, projectId: string, path: string): boolean =>
  findOutput(store, projectId, path)?.retired ?? true

/** The output keeps its bytes, its versions and its verdict. */
function rename(services: PlanServices, task: TaskRow, from: string, to: string): void {
  const { store, workspace } = services
  const handover = handoverOf(services, task)
  const request = fromJson(task.request)
  const moved = (path: string): string => (path === from ? to : path)
  workspace.move(task.projectId, from, to)
  moveOutput(store, task.projectId, from, to)
  updateTask(store, task, {
    ...(isNamed(task, from) && { outputName: to, fileName: to }),
    handover: toJson({
      ...handover,
      files: handover.files.map(moved),
      saveAs: handover.saveAs && moved(handover.saveAs),
    }),
    request: request && toJson({ ...request, path: request.path && moved(request.path) }),
  })
}

/** Gives a finished task's result the name that the plan now has for it. Tells whether that took no new work. */
export function renameResult(services: PlanServices, task: TaskRow, name: string): boolean {
  const { store, workspace } = services
  const { projectId, fileName } = task
  if (task.status !== 'done' || fileName === null) return false
  const file = workFile(services, task)
  if (file === name) return true
  const isTaken = existsSync(join(workspace.folder(projectId), name)) || !isFree(services, projectId, name)
  if (file && !isTaken && extensionOf(file) === extensionOf(name)) {
    rename(services, task, file, name)
    return true
  }
  // A reply is Markdown, from which any format of prose can be written.
  const { saveAs: _, ...handover } = handoverOf(services, task)
  const isProse = kindOf(fileName) === 'prose' && kindOf(name) === 'prose' && !isForeign(name)
  if (handover.result === 'note' || !(isProse || extensionOf(fileName) === extensionOf(name))) return false
  updateTask(store, task, { handover: toJson({ ...handover, result: 'file' }), delivered: 0 })
  return true
}

/** Follows an output that is missing to the file that now holds its bytes, and gives that file's path. */
export function followRename(
  services: PlanServices,
  projectId: string,
  path: string,
  hash: string,
): string | undefined {
  const { store, workspace } = services
  const to = workspace.filesHolding(projectId, path, hash).find((other) => isFree(services, projectId, other))
  const output = findOutput(store, projectId, path)
  if (to === undefined || !output) return undefined
  rename(services, getTask(store, { projectId, key: output.taskKey }), path, to)
  return to
}
