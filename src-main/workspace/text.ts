import { isUtf8 } from 'node:buffer'
import { readFileSync } from 'node:fs'
import { MusterError } from '../contract/errors.ts'
import { hasSource, isDocument, readDocument } from '../documents/documents.ts'
import type { DocumentText } from '../documents/types.ts'
import type { Store } from '../store/store.ts'
import type { Place } from './folder.ts'
import { hashOf } from './history.ts'
import { isUnder } from './paths.ts'
import { sourceOf } from './versions.ts'

/** The Markdown behind a document that Muster wrote and nobody has changed since. */
export function keptSource(store: Store, at: Place): string | undefined {
  return hasSource(at.path) ? sourceOf(store, at, () => hashOf(readFileSync(at.file))) : undefined
}

/** Whether a file is read through a parser. Markup that agents work on is read as it stands, so that they can edit it. */
export function isParsed(path: string): boolean {
  return isDocument(path) && (isUnder(path, 'inputs') || !/\.(csv|tsv|html?)$/i.test(path))
}

/** What the file itself holds. A document is read back from its bytes, since writing can lose what its source says. */
export async function textOf(store: Store, at: Place): Promise<DocumentText> {
  if (isDocument(at.path) && !isParsed(at.path)) return { text: exactText(store, at), parts: [] }
  return readDocument(at.file, at.path)
}

/** The text that, written back, gives the same file. */
export function exactText(store: Store, at: Place): string {
  const source = keptSource(store, at)
  if (source !== undefined) return source
  if (hasSource(at.path)) {
    const message = `${at.path} was made or changed in another program, so it has no Markdown source to edit.`
    throw new MusterError('conflict', message, 'Read it, and write it anew.')
  }
  const content = readFileSync(at.file)
  if (!isUtf8(content)) throw new MusterError('invalid', `${at.path} is not UTF-8 text.`)
  return content.toString()
}
