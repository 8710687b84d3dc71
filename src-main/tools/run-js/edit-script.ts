import { MusterError } from '../../contract/errors.ts'
import { factsOf, formatOf } from '../../documents/formats.ts'
import { cleanPath } from '../../workspace/paths.ts'
import type { Workspace } from '../../workspace/types.ts'
import { type Replacement, replaceEach } from '../replace.ts'
import type { ToolContext, ToolReply } from '../tool.ts'
import { target } from '../writing.ts'
import { runScript } from './script.ts'

/** Changes the script that wrote a file, and runs it again. It gives nothing if the edit is meant for the file's own text. */
export async function editScript(
  workspace: Workspace,
  path: string,
  edits: Replacement[],
  context: ToolContext,
): Promise<ToolReply | undefined> {
  const to = target(path, context)
  const { text: kept } = await workspace.read(to.projectId, path, null, { source: true })
  // After a crash the kept script is already the edited one, and may have other files left to write.
  const isRepeat = workspace.hasWritten(to)
  if (!isRepeat && !edits.some(({ old }) => kept.includes(old))) {
    if (!factsOf(formatOf(path)).binary) return undefined
    const message = `A script wrote ${cleanPath(path)}, and the old text is not in that script.`
    throw new MusterError('not_found', message, 'Read it with source: true, and copy the text exactly.')
  }
  const code = isRepeat ? kept : replaceEach(kept, edits)
  const reply = await runScript(workspace, { code, mayWrite: true, isRerun: true }, context)
  if (workspace.hasWritten(to)) return reply
  return {
    text: `${reply.text}\nThe edited script did not write ${cleanPath(path)}, so that file and its script are as before.`,
    failed: true,
  }
}
