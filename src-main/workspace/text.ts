import { readFileSync } from 'node:fs'
import { MusterError } from '../contract/errors.ts'
import { hasSource, isDocument, isPlainUtf8, readDocument, readPlainText } from '../documents/documents.ts'
import { factsOf, formatOf } from '../documents/formats.ts'
import type { DocumentText } from '../documents/types.ts'
import type { Core } from '../store/core.ts'
import type { Store } from '../store/store.ts'
import type { Place } from './folder.ts'
import { hashOf } from './history/history.ts'
import { scriptOf, sourceOf, versionContent } from './history/versions.ts'
import { scanSettings } from './inputs/recognition.ts'
import { isUnder } from './paths.ts'
import { withFile } from './staging.ts'
import type { Origin } from './types.ts'

/** The Markdown behind a document that Muster wrote and nobody has changed since. */
export function keptSource(store: Store, at: Place): string | undefined {
  return hasSource(at.path) ? sourceOf(store, at, () => hashOf(readFileSync(at.file))) : undefined
}

/** The script behind a file that `run_js` wrote and nobody has changed since. */
export function keptScript(store: Store, at: Place): string | undefined {
  return scriptOf(store, at, () => hashOf(readFileSync(at.file)))
}

export function originOf(store: Store, at: Place): Origin {
  if (keptScript(store, at) !== undefined) return 'script'
  if (!hasSource(at.path)) return 'text'
  return keptSource(store, at) === undefined ? 'bytes' : 'markdown'
}

/** Whether a file is read through a parser. Markup that agents work on is read as it stands, so that they can edit it. */
export function isParsed(path: string): boolean {
  return isDocument(path) && (isUnder(path, 'inputs') || !['csv', 'html'].includes(formatOf(path)))
}

/** What the file itself holds. A document is read back from its bytes, since writing can lose what its source says. */
export async function textOf(core: Core, at: Place): Promise<DocumentText> {
  if (isDocument(at.path) && !isParsed(at.path)) return { text: (await exactText(core.store, at)).text, parts: [] }
  return readDocument(at.file, at.path, scanSettings(core, at))
}

/** The text that, written back, gives the same file. Unless it `isUtf8`, it must be encoded as the file was. */
export async function exactText(store: Store, at: Place): Promise<{ text: string; isUtf8: boolean }> {
  const source = keptSource(store, at)
  if (source !== undefined) return { text: source, isUtf8: true }
  if (hasSource(at.path)) {
    const message = `${at.path} was made or changed in another program, so it has no Markdown source to edit.`
    throw new MusterError('conflict', message, 'Change it with files_revise.')
  }
  if (factsOf(formatOf(at.path)).binary)
    throw new MusterError('invalid', `${at.path} is not text, so it cannot be edited as such.`)
  const content = readFileSync(at.file)
  const isUtf8 = isPlainUtf8(content)
  return { text: isUtf8 ? content.toString() : await readPlainText(at.file, at.path), isUtf8 }
}

/** A version's text, read from its bytes. */
export async function versionText({ store, home }: Core, at: Place, id: number): Promise<string> {
  const { content } = versionContent(store, at, id)
  if (!isParsed(at.path)) return content.toString()
  return withFile(home, content, async (file) => (await readDocument(file, at.path)).text)
}
