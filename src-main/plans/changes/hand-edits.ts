import { MusterError } from '../../contract/errors.ts'
import type { Answer, Signal } from '../../contract/signals.ts'
import { handoverOf, workFile } from '../delivery/handover.ts'
import { restate } from '../delivery/outcome.ts'
import { editable, editTask, type TaskEdit } from '../run/edits.ts'
import { assertAtRest } from '../run/pause.ts'
import type { PlanServices } from '../services.ts'
import { editPlan } from '../steering/live-edits.ts'
import type { TaskRow } from '../tables.ts'
import { getTask, isLeaf, updateTask } from '../tasks.ts'
import { aboutTask, recordEdit } from './record.ts'
import { recheckSiblings } from './send-back.ts'

// Text that the user types in place of a task's work. Files cannot be written inside a transaction, so they go first,
// and an edit that cannot be made into its file is refused before anything else has changed.

/** Writes the files that were edited at a gate, and gives the rest of the answer. */
export async function takeGateEdits(services: PlanServices, signal: Signal, answer: Answer): Promise<Answer> {
  const { projectId, kind, taskKey, detail } = signal
  const { edits, ...rest } = answer
  if (kind !== 'decision' || taskKey === null || answer.action === 'reject') return rest
  const stray = Object.keys(edits ?? {}).find((path) => !detail.files?.includes(path))
  if (stray !== undefined) throw new MusterError('invalid', `"${stray}" is not one of the files at this gate.`)

  const task = getTask(services.store, { projectId, key: taskKey })
  const file = workFile(services, task)
  const texts = file !== null && answer.output !== undefined ? { [file]: answer.output, ...edits } : edits
  for (const [path, text] of Object.entries(texts ?? {})) await editFile(services, task, path, text)
  return file === null ? rest : { ...rest, output: undefined }
}

/** `tasks.update`. Where the task's work is a file, a new output is written to that file at once. */
export async function takeTaskEdit(services: PlanServices, edit: TaskEdit): Promise<void> {
  const { store } = services
  const { projectId, output, status = 'done' } = edit
  if (output === undefined) return editPlan(services, edit, () => editTask(services, edit))
  assertAtRest(store, projectId)
  const { task } = editable(store, edit)
  const file = task.status === 'done' && status === 'done' ? workFile(services, task) : null
  if (file !== null) await editFile(services, task, file, output)
  editPlan(services, edit, () => {
    const isNote = file !== null && handoverOf(services, task).result === 'note'
    editTask(services, isNote ? { ...edit, output: undefined } : edit)
    if (file === null) return recordEdit(store, projectId, aboutTask(task), task.output ?? '', output)
    // Behind a gate, the file counts as delivered only once it is approved again.
    const edited = getTask(store, edit)
    if (!isNote && edited.gate === null) updateTask(store, edited, { delivered: 1 })
    restate(store, projectId)
  })
}

async function editFile({ store, workspace }: PlanServices, task: TaskRow, path: string, text: string): Promise<void> {
  const { projectId } = task
  const before = await workspace.exactText(projectId, path)
  if (text === before) return
  await workspace.edit({ projectId, path, author: null }, () => text)
  store.write(() => {
    recordEdit(store, projectId, path, before, text)
    if (isLeaf(task)) recheckSiblings(store, projectId, task)
  })
}
