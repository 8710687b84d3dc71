// Attached files that fit stand in a job's first prompt. That saves a call, and a model that calls no tool still
// works from the real text.
import { posix } from 'node:path'
import { explain } from '../contract/errors.ts'
import { escapeRegExp } from '../contract/format.ts'
import { readTablesJson } from '../documents/documents.ts'
import { factsOf, formatOf, kindOf } from '../documents/formats.ts'
import { unshare } from '../documents/shared-text.ts'
import type { Table } from '../documents/types.ts'
import { CITING_PICTURES, noteSeen } from '../workspace/sights.ts'
import type { Author, Workspace } from '../workspace/types.ts'
import { joinSections, listSome, section } from './sections.ts'
import { tableTotals } from './small-models.ts'

/** More than this is better read on demand, even where the context would hold it. */
const MOST_SHOWN_CHARS = 80_000
/** Among more files than this, showing the few that fit would suggest that they are the ones that matter. */
const MOST_SHOWN_FILES = 30
const MOST_NAMED_FILES = 200
/** A binary file's size says little about its text, but a larger one is slow to parse only to be left out. */
const LARGEST_BINARY = 2e6

export interface AttachedFile {
  path: string
  bytes: number
}

export interface AttachmentRequest {
  projectId: string
  reader: NonNullable<Author>
  files: AttachedFile[]
  /** The files whose text may be shown. By default all may. */
  wanted?: AttachedFile[]
  /** The pictures that come with the prompt. */
  pictured?: string[]
  /** How many characters the section may take. */
  room: number
  isSmallModel: boolean
}

/** A pattern for a file's name that does not find "1.txt" in "11.txt", nor "a.doc" in "a.docx". */
export const wholeName = (name: string): string =>
  String.raw`(?<![a-zA-Z\d][_.-]?)${escapeRegExp(name)}${name.endsWith('/') ? '' : String.raw`(?![a-zA-Z\d]|[_.-][a-zA-Z\d])`}`

/** The files that a text names. */
export function filesNamedIn(text: string, files: AttachedFile[]): AttachedFile[] {
  const isNamed = (name: string): boolean => text.includes(name) && new RegExp(wholeName(name)).test(text)
  return files.filter(({ path }) => isNamed(posix.basename(path)))
}

/** Gives the whole text of the files that fit, which counts as reading them, and names the others. */
export async function attachmentsSection(workspace: Workspace, request: AttachmentRequest): Promise<string> {
  const { projectId, reader, files, wanted = files, pictured = [] } = request
  const shown = new Map<string, string>()
  const causes = new Map<string, string>()
  const limit = Math.min(request.room, MOST_SHOWN_CHARS)
  let left = limit
  const candidates = wanted.length > MOST_SHOWN_FILES ? [] : wanted.toSorted((a, b) => a.bytes - b.bytes)
  for (const { path, bytes } of candidates) {
    if (bytes > (factsOf(formatOf(path)).binary ? LARGEST_BINARY : left)) continue
    // A picture's text is seldom what it was attached for.
    if (kindOf(path) === 'picture' && wanted.length > 1) continue
    try {
      const text = await fileText(workspace, request, path)
      // The remaining files are larger still, so none of them is parsed in vain.
      if (text.length > left) break
      await workspace.read(projectId, path, reader)
      shown.set(path, text)
      left -= text.length
    } catch (error) {
      causes.set(path, explain(error))
      workspace.noteRead(projectId, path, reader, { cause: explain(error) })
    }
  }

  for (const path of pictured) noteSeen(workspace, projectId, path, reader)
  const others = files.flatMap(({ path }) =>
    shown.has(path) || pictured.includes(path) ? [] : [path, causes.get(path)].filter(Boolean).join(': '),
  )
  const named = Math.max(5, Math.min(MOST_NAMED_FILES, Math.floor(limit / 200)))
  return section(
    'Attached files',
    joinSections(
      shown.size > 0 && 'This is the whole text of these files, so there is no need to read it again.',
      ...files.map(({ path }) => shown.get(path)),
      pictured.length > 0 && `You can see ${pictured.join(', ')} at the end of this message. ${CITING_PICTURES}`,
      others.length > 0 && `Open these with files_read where you need them:\n${listSome(others, named)}`,
    ),
  )
}

export function framed(path: string, text: string): string {
  // Otherwise a file could end its own frame and go on in the voice of the brief.
  return `<file path=${JSON.stringify(path)}>\n${text.replaceAll(/<\/(?=file\s*>)/gi, '<\\/')}\n</file>`
}

async function fileText(workspace: Workspace, request: AttachmentRequest, path: string): Promise<string> {
  const { projectId, isSmallModel } = request
  const file = framed(path, await workspace.readText(projectId, path))
  if (!isSmallModel || kindOf(path) !== 'table') return file
  const tables = JSON.parse(unshare(await readTablesJson(await workspace.locate(projectId, path), path))) as Table[]
  const totals = tables.flatMap((table) =>
    tableTotals(table).map((line) => (table.name ? `${table.name}: ${line}` : line)),
  )
  return joinSections(file, totals.length > 0 && `Calculated from ${path}:\n${listSome(totals, 24)}`)
}
