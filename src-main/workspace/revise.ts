// Documents that are changed in place, because no source of Muster's would make them again.
import { MusterError } from '../contract/errors.ts'
import { reviseDocument } from '../documents/documents.ts'
import type { Revision } from '../documents/edit/revision.ts'
import { extensionOf, formatOf } from '../documents/formats.ts'
import type { Written } from '../documents/types.ts'
import type { Core } from '../store/core.ts'
import { existingFile, type Place, statFile } from './folder.ts'
import { catchUp } from './history/history.ts'
import { materialsFor } from './look.ts'
import { isUnder } from './paths.ts'
import { originOf } from './text.ts'

/** Whether a file holds work that the user did in an Office program, which writing it anew would lose. */
function isRestyled(core: Core, at: Place): boolean {
  if (!['docx', 'pptx', 'xlsx'].includes(formatOf(at.path)) || !statFile(at)) return false
  if (originOf(core.store, at) !== 'bytes') return false
  return core.store.write(() => catchUp(core, at)).some(({ jobId, hash }) => jobId === null && hash !== null)
}

export function assertReplaceable(core: Core, at: Place): void {
  if (!isRestyled(core, at)) return
  const message = `The user has worked on ${at.path} in another program, and writing it anew would lose that.`
  throw new MusterError('conflict', message, 'Change it with files_revise, giving only its path.')
}

/** The bytes that `to` gets when `from`, which may be the same file, is revised. */
export async function revised(core: Core, from: Place, to: Place, revision: Revision): Promise<Written> {
  existingFile(from)
  if (extensionOf(from.path) !== extensionOf(to.path))
    throw new MusterError('invalid', `A copy of ${from.path} must end in ${extensionOf(from.path)} too.`)
  const isUsers = isUnder(from.path, 'inputs') || isRestyled(core, from)
  const materials = await materialsFor(core.home, to.projectId, to.path, revision.sheets ?? '')
  return reviseDocument(from.file, from.path, { ...revision, isUsers }, materials)
}
