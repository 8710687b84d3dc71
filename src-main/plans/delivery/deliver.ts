import { MusterError } from '../../contract/errors.ts'
import { renderDocument } from '../../documents/documents.ts'
import type { Job, JobKind } from '../../jobs/types.ts'
import { trace } from '../../projects/trace.ts'
import { fromJson } from '../../store/query.ts'
import { isOutsideOutputs, numbered } from '../format/output-names.ts'
import { settleAtCommit } from '../run/progress.ts'
import type { PlanServices } from '../services.ts'
import type { TaskRow } from '../tables.ts'
import { taskOf, watchesTask } from '../task-of.ts'
import { getTask, updateTask } from '../tasks.ts'
import { findOutput, setOutputs } from './outputs.ts'

const NAME_TRIES = 50

/** The outputs that a leaf wrote with its tools, and whether they make its reply a note rather than a file. */
export function ownFiles({ workspace }: PlanServices, task: TaskRow): { paths: string[]; replyIsNote: boolean } {
  const paths = workspace.writtenBy(task.projectId, task.key).filter((path) => !isOutsideOutputs(path))
  return { paths, replyIsNote: paths.some((path) => task.outputName === null || isNamed(task, path)) }
}

export function isNamed({ outputName, fileName }: TaskRow, path: string): boolean {
  return [outputName, fileName].some((name) => name?.toLowerCase() === path.toLowerCase())
}

/** The file that holds a leaf's earlier reply, when the changes asked for are to another of its files. */
export function keptReplyFile(services: PlanServices, task: TaskRow): string | undefined {
  const asked = fromJson(task.request)?.path
  if (!asked || task.fileName === null) return undefined
  const { paths, replyIsNote } = ownFiles(services, task)
  const holder = findOutput(services.store, task.projectId, task.fileName)
  return !replyIsNote && paths.includes(asked) && holder?.taskKey === task.key ? holder.path : undefined
}

/** Puts a leaf's reply on disk, and gives the step that records its outputs. It is safe to repeat. */
export async function deliver(services: PlanServices, job: Job, task: TaskRow, reply: string): Promise<() => void> {
  const { store } = services
  const { paths, replyIsNote } = ownFiles(services, task)
  if (!replyIsNote) paths.unshift(keptReplyFile(services, task) ?? (await writeReply(services, job, task, reply)))
  return () => {
    setOutputs(store, task, paths, replyIsNote ? reply : null)
    updateTask(store, getTask(store, task), { delivered: 1, error: null })
    const { projectId, key: taskKey, agentId } = task
    for (const path of paths) trace(store, projectId, { type: 'output', taskKey, agentId, text: `Delivered ${path}` })
  }
}

/** Throws if the reply cannot be made into its file, which is the only failure of a delivery that its agent can mend. */
export async function assertDeliverable(services: PlanServices, task: TaskRow, reply: string): Promise<void> {
  if (task.fileName === null || ownFiles(services, task).replyIsNote) return
  await renderDocument(task.fileName, fileText(reply, task.fileName))
}

async function writeReply({ store, workspace }: PlanServices, job: Job, task: TaskRow, reply: string): Promise<string> {
  const { projectId } = task
  for (let number = 1; ; number++) {
    const path = numbered(task.fileName ?? 'output.md', number)
    const holder = findOutput(store, projectId, path)
    const force = holder !== undefined && (holder.retired || holder.taskKey === task.key)
    if (!force && (holder || workspace.editedByUser(projectId, path))) continue
    try {
      // Without the task's key, since `writtenBy` is to tell only of what its tools wrote.
      const author = { jobId: job.id, taskKey: null }
      await workspace.write({
        projectId,
        path,
        author,
        force,
        content: fileText(reply, path),
        once: `${job.id}:${path}`,
      })
      return path
    } catch (error) {
      // The name belongs to another job's file.
      if (!(error instanceof MusterError && error.code === 'conflict') || number >= NAME_TRIES) throw error
    }
  }
}

/** Models like to wrap a whole file in a code fence. In prose, only a fence marked as Markdown is such a wrapping. */
function fileText(reply: string, path: string): string {
  const [, language, body] = /^```([\w+-]*)[ \t]*\r?\n([^]*?)\r?\n```$/.exec(reply) ?? []
  if (body === undefined) return reply
  if (/\.(md|markdown|docx|pdf)$/i.test(path)) return /^(md|markdown)$/i.test(language ?? '') ? body : reply
  return /^```/m.test(body) ? reply : body
}

/** Delivers a leaf whose output did not come straight from its agent: approved, edited, a person's or tried again. */
export function deliverJob(services: PlanServices): JobKind {
  return {
    async run({ job }) {
      const task = taskOf(services.store, job)
      return { kind: 'completed', commit: await deliver(services, job, task, task.output ?? '') }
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
