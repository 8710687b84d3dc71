import { fromJson } from '../../store/query.ts'
import { isOutsideOutputs, writableName } from '../format/output-names.ts'
import type { PlanServices } from '../services.ts'
import type { Handover, TaskRow } from '../tables.ts'
import { isLeaf } from '../tasks.ts'
import { outputsOfTask } from './outputs.ts'

/** The outputs that a leaf has written with its tools. */
export function ownFiles({ workspace }: PlanServices, task: TaskRow): string[] {
  return isLeaf(task) ? workspace.writtenBy(task.projectId, task.key).filter((path) => !isOutsideOutputs(path)) : []
}

/** Whether this is the file that the task is to deliver. */
export function isNamed({ outputName, fileName }: TaskRow, path: string): boolean {
  const names = [outputName, fileName, fileName && writableName(fileName)]
  return names.some((name) => name?.toLowerCase() === path.toLowerCase())
}

/** Where no attempt has recorded one, the files that the task wrote tell what its result is. */
export function handoverOf(services: PlanServices, task: TaskRow): Handover {
  if (task.handover) return fromJson(task.handover)
  const files = ownFiles(services, task)
  const isNote = files.some((path) => task.outputName === null || isNamed(task, path))
  return { result: isNote ? 'note' : 'file', files, note: isNote ? task.output : null, jobId: 0 }
}

/** The user has typed a task's output, which stays the kind of result that it was. */
export function editedHandover(services: PlanServices, task: TaskRow, output: string): Handover {
  const { unchanged: _, ...handover } = handoverOf(services, task)
  return handover.result === 'note' ? { ...handover, note: output } : { ...handover, result: 'file', note: null }
}

/** The files that a task which runs again is to change in place. With none, its reply takes the place of its result. */
export function filesToEdit(services: PlanServices, task: TaskRow): string[] {
  if (!isLeaf(task)) return []
  const request = fromJson(task.request)
  if (request?.path) return [request.path]
  const { result, files } = handoverOf(services, task)
  if (result === 'note') return files
  // A reply that is built on the earlier result would undo what others have changed in the file since.
  const outputs = outputsOfTask(services.store, task).filter(({ path }) =>
    services.workspace.stamp(task.projectId, path),
  )
  const isEdited = outputs.some(({ path, edited }) => edited || services.workspace.editedByUser(task.projectId, path))
  return isEdited ? outputs.map(({ path }) => path) : []
}

/** The file that holds a leaf's work: the one that its reply is a note on, or the one that its reply was saved as. */
export function workFile(services: PlanServices, task: TaskRow): string | null {
  if (!isLeaf(task)) return null
  const { result, files, handedIn } = handoverOf(services, task)
  const delivered = task.delivered && !handedIn?.length ? outputsOfTask(services.store, task) : []
  const paths = result === 'note' ? files : delivered.map(({ path }) => path).filter((path) => !files.includes(path))
  return paths.find((path) => isNamed(task, path)) ?? paths[0] ?? null
}
