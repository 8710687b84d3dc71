import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Preview } from '../../contract/files.ts'
import type { DocumentText } from './types.ts'

// `file` is an absolute path. `name` picks the format and is what messages call the file.

export async function readDocument(file: string, _name = basename(file)): Promise<DocumentText> {
  return { text: await readFile(file, 'utf8'), parts: [] }
}

/** "page 3", "pages 1-4" or "sheet Sales" for the characters from `from` up to `to`. */
export function describeRange({ parts }: DocumentText, from: number, to: number): string | undefined {
  const first = parts.findLast(({ start }) => start <= from) ?? parts[0]
  const last = parts.findLast(({ start }) => start < to)
  if (!first) return undefined
  if (!last || last.start <= first.start) return `${first.kind} ${first.name}`
  return `${first.kind}s ${first.name}${first.kind === 'page' ? '-' : ' to '}${last.name}`
}

/** `Table[]` as JSON, because a large sheet crosses threads as one string far faster than as rows. */
export async function readTablesJson(file: string, name = basename(file)): Promise<string> {
  throw new MusterError('invalid', `${name} holds no tables.`)
}

export async function previewDocument(file: string, name = basename(file)): Promise<Preview> {
  const { text } = await readDocument(file, name)
  return { kind: /\.md$/i.test(name) ? 'markdown' : 'text', text, cut: false }
}

/** The preview of a document that Muster wrote, from its kept source. */
export function previewSource(source: string): Preview {
  return { kind: 'markdown', text: source, cut: false }
}

/** Whether a file of this name is made from Markdown, so that its source is worth keeping. */
export function hasSource(name: string): boolean {
  return /\.(?:docx|pdf|xlsx)$/i.test(name)
}

/** Whether reading it takes a parser. Anything else is read as plain text. */
export function isDocument(name: string): boolean {
  return /\.(?:docx|pdf|xlsx|xlsm|csv|tsv|html?)$/i.test(name)
}

/** The bytes to store under `name`. */
export async function renderDocument(_name: string, content: string): Promise<Uint8Array> {
  return Buffer.from(content)
}
