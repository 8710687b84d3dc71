import { type AttachmentRequest, filesNamedIn } from '../../prompts/attachments.ts'
import type { Workspace } from '../../workspace/types.ts'
import { fileOfCopy, isLastRun, LAST_RUN } from '../format/expand.ts'
import type { TaskRow } from '../tables.ts'

const OWN_FILE_SHARE = 0.8
const FILES_SHARE = 0.6
/** A task that builds on results gets the files themselves only where they cost next to nothing. */
const BESIDE_RESULTS = 12_000

const LAST_RUN_HINT = `The outputs of this job's last run are in inputs/${LAST_RUN}/. They may rest on older files, so open them only to compare with them or to keep their form.`
const OTHERS_HINT = 'If your task needs other attached files, list inputs/.'

/** Which attached files a task is shown, and in how much of its prompt's `room`. `hint` tells of those left unnamed. */
export async function filesForTask(
  workspace: Workspace,
  task: Pick<TaskRow, 'projectId' | 'key' | 'template' | 'instructions' | 'reuse'>,
  { room, hasDependencies }: { room: number; hasDependencies: boolean },
): Promise<Pick<AttachmentRequest, 'files' | 'wanted' | 'room'> & { hint?: string }> {
  const own = fileOfCopy(task)
  const all = await workspace.list(task.projectId, own ?? 'inputs')
  if (own && !hasDependencies) return { files: all, room: room * OWN_FILE_SHARE }
  // Last week's report among this week's files would pass for a source.
  const files = own || task.instructions.includes(LAST_RUN) ? all : all.filter(({ path }) => !isLastRun(path))
  const named = filesNamedIn(task.instructions, files)
  const share = room * (hasDependencies ? FILES_SHARE / 2 : FILES_SHARE)
  if (task.reuse) {
    // Its result depends on all that it is shown, so it is shown no more than it asks for.
    if (named.length > 0)
      return { files: named, room: share, hint: named.length < files.length ? OTHERS_HINT : undefined }
    return { files, wanted: hasDependencies ? [] : undefined, room: share }
  }
  const shown = { files, room: share, hint: files.length < all.length ? LAST_RUN_HINT : undefined }
  // The few words of a task may name one file and still need the others.
  if (!hasDependencies && (named.length === 0 || files.reduce((sum, { bytes }) => sum + bytes, 0) <= BESIDE_RESULTS))
    return shown
  return named.length > 0 ? { ...shown, wanted: named } : { ...shown, room: Math.min(share, BESIDE_RESULTS) }
}
