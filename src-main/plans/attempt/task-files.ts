import { type AttachedFile, type AttachmentRequest, filesNamedIn } from '../../prompts/attachments.ts'
import type { Workspace } from '../../workspace/types.ts'
import { fileOfCopy, isLastRun, LAST_RUN } from '../format/expand.ts'
import type { TaskRow } from '../tables.ts'

const OWN_FILE_SHARE = 0.8
const FILES_SHARE = 0.6
/** A task that builds on results gets the files themselves only where they cost next to nothing. */
const BESIDE_RESULTS = 12_000

/** Which attached files a task is shown, and in how much of its prompt's `room`. */
export async function filesForTask(
  workspace: Workspace,
  task: Pick<TaskRow, 'projectId' | 'key' | 'template' | 'instructions' | 'reuse'>,
  { room, hasDependencies }: { room: number; hasDependencies: boolean },
): Promise<Pick<AttachmentRequest, 'files' | 'wanted' | 'room'>> {
  const own = fileOfCopy(task)
  const files = await workspace.list(task.projectId, own ?? 'inputs')
  if (own && !hasDependencies) return { files, room: room * OWN_FILE_SHARE }
  const named = filesNamedIn(task.instructions, files)
  const share = room * (hasDependencies ? FILES_SHARE / 2 : FILES_SHARE)
  if (task.reuse) {
    // Whatever it is shown, its result depends on, so it is shown no more than it asks for.
    const isMaterial = ({ path }: AttachedFile): boolean => task.instructions.includes(LAST_RUN) || !isLastRun(path)
    const asked = own ? files : named.filter(isMaterial)
    if (asked.length > 0) return { files: asked, room: share }
    return { files: files.filter(isMaterial), wanted: hasDependencies ? [] : undefined, room: share }
  }
  // The few words of a task may name one file and still need the others.
  if (!hasDependencies && (named.length === 0 || files.reduce((sum, { bytes }) => sum + bytes, 0) <= BESIDE_RESULTS))
    return { files, room: share }
  return named.length > 0 ? { files, wanted: named, room: share } : { files, room: Math.min(share, BESIDE_RESULTS) }
}
