import { posix } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import { extensionOf } from '../../documents/formats.ts'
import type { Job, JobKind } from '../../jobs/types.ts'
import { trace } from '../../projects/trace.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { FileWrite } from '../../workspace/types.ts'
import { numbered, writableName } from '../format/output-names.ts'
import { settleAtCommit } from '../run/progress.ts'
import type { PlanServices } from '../services.ts'
import type { Handover, TaskRow } from '../tables.ts'
import { taskOf, watchesTask } from '../task-of.ts'
import { getTask, updateTask } from '../tasks.ts'
import { handoverOf, ownFiles } from './handover.ts'
import { findOutput, setOutputs } from './outputs.ts'
import { fileText } from './reply.ts'

const NAME_TRIES = 50

type Target = Omit<FileWrite, 'content'>

export interface Result {
  output: string
  handover: Handover
}

export const replyFileName = (task: TaskRow, { saveAs }: Handover): string =>
  saveAs ?? writableName(task.fileName ?? 'output.md')

/** Puts what a leaf has handed over on disk, and gives the step that records its outputs. It is safe to repeat. */
export async function deliver(
  services: PlanServices,
  job: Job,
  task: TaskRow,
  { output, handover }: Result,
): Promise<() => void> {
  const { store, workspace } = services
  const { projectId, key: taskKey, agentId } = task
  const paths = new Set([...handover.files, ...(await copyHandedIn(services, job, task, handover))])
  if (handover.result === 'file') {
    // A note from the user can make the same job hand over another text.
    const write = (to: Target): Promise<unknown> =>
      workspace.write({ ...to, once: `${to.once}:${hashOf(output)}`, content: fileText(output, to.path) })
    paths.add(await underFreeName(services, job, task, replyFileName(task, handover), write))
  }
  return () => {
    setOutputs(store, task, [...paths], handover)
    updateTask(store, getTask(store, task), { delivered: 1, error: null })
    const lines = handover.unchanged
      ? [`Nothing changed. ${handover.note}`]
      : Array.from(paths, (path) => `Delivered ${path}`)
    for (const text of lines)
      trace(store, projectId, { type: handover.unchanged ? 'message' : 'output', taskKey, agentId, text })
  }
}

/** A person's only file of the planned format takes the planned name, and the others keep their own. */
async function copyHandedIn(services: PlanServices, job: Job, task: TaskRow, handover: Handover): Promise<string[]> {
  const { workspace } = services
  const files: string[] = []
  for (const handedIn of handover.handedIn ?? []) {
    for (const { path } of await workspace.list(task.projectId, handedIn)) files.push(path)
  }
  const planned = files.filter((path) => task.outputName !== null && extensionOf(path) === extensionOf(task.outputName))
  const copies: string[] = []
  for (const from of files) {
    const name = (planned.length === 1 && planned[0] === from && task.fileName) || posix.relative('inputs', from)
    copies.push(await underFreeName(services, job, task, name, async (to) => workspace.copy(from, to)))
  }
  return copies
}

/** Takes the name if it is free or the task's own, and otherwise numbers it, so that no file of others is replaced. */
async function underFreeName(
  services: PlanServices,
  job: Job,
  task: TaskRow,
  name: string,
  write: (to: Target) => Promise<unknown>,
): Promise<string> {
  const { store, workspace } = services
  const { projectId } = task
  for (let number = 1; ; number++) {
    const path = numbered(name, number)
    const holder = findOutput(store, projectId, path)
    const force = holder ? holder.retired || holder.taskKey === task.key : ownFiles(services, task).includes(path)
    if (!force && (holder || workspace.editedByUser(projectId, path))) continue
    try {
      // Without the task's key, since `writtenBy` is to tell only of what its tools wrote.
      await write({ projectId, path, author: { jobId: job.id, taskKey: null }, force, once: `${job.id}:${path}` })
      return path
    } catch (error) {
      // The name belongs to another job's file.
      if (!(error instanceof MusterError && error.code === 'conflict') || number >= NAME_TRIES) throw error
    }
  }
}

/** Delivers a leaf whose output did not come straight from its agent: approved, edited, a person's or tried again. */
export function deliverJob(services: PlanServices): JobKind {
  return {
    async run({ job }) {
      const task = taskOf(services.store, job)
      const result = { output: task.output ?? '', handover: handoverOf(services, task) }
      return { kind: 'completed', commit: await deliver(services, job, task, result) }
    },
    changed: watchesTask(services, (task, job) => {
      if (job.status !== 'error') return
      // The task stays done, so Continue repeats the write and not the work.
      const { projectId, key: taskKey } = task
      const error = `${task.fileName} could not be written. ${job.error}`
      updateTask(services.store, task, { error })
      trace(services.store, projectId, { type: 'error', taskKey, text: error })
      settleAtCommit(services, projectId)
    }),
  }
}
