import { setTimeout as sleep } from 'node:timers/promises'
import { explain } from '../../contract/errors.ts'
import { clip, count, oneLine } from '../../contract/format.ts'
import { extensionOf, factsOf, formatOf, kindOf } from '../../documents/formats.ts'
import type { DocumentText } from '../../documents/types.ts'
import type { AttachedFile } from '../../prompts/attachments.ts'
import type { Workspace } from '../../workspace/types.ts'

const MOST_OPENED = 24
const LARGEST_OPENED = 5e6
/** Recognising the text of a long scan takes minutes, and the plan does not wait for that. */
const PATIENCE_MS = 5000
const OPENING_CHARS = 160
const CHARS_PER_TOKEN = 4
/** For a binary format of which no file was opened. */
const USUAL_CHARS_PER_BYTE = 0.2

export interface FileSurvey {
  /** One for each file: its path, kind, length and opening words. */
  lines: string[]
  /** The length of all files together. */
  tokens: number
}

/** What the planner is told of the attached files. Those that are not opened are sized like others of their format. */
export async function surveyFiles(workspace: Workspace, projectId: string, files: AttachedFile[]): Promise<FileSurvey> {
  const opened = await openSome(workspace, projectId, files)
  const samples = new Map<string, { chars: number; bytes: number }>()
  for (const { path, bytes } of files) {
    const document = opened.get(path)
    if (typeof document !== 'object') continue
    const sum = samples.get(extensionOf(path)) ?? { chars: 0, bytes: 0 }
    samples.set(extensionOf(path), { chars: sum.chars + document.text.length, bytes: sum.bytes + bytes })
  }
  const charsPerByte = (path: string): number => {
    const sample = samples.get(extensionOf(path))
    if (sample?.bytes) return sample.chars / sample.bytes
    if (kindOf(path) === 'picture') return 0
    return factsOf(formatOf(path)).binary ? USUAL_CHARS_PER_BYTE : 1
  }

  let total = 0
  const lines = files.map(({ path, bytes }) => {
    const document = opened.get(path)
    if (typeof document === 'string') return `${path}, which cannot be read: ${document}`
    const tokens = Math.ceil((document?.text.length ?? bytes * charsPerByte(path)) / CHARS_PER_TOKEN)
    total += tokens
    const facts = [
      kindOf(path) === 'other' ? 'text' : kindOf(path),
      document?.parts[0] && count(document.parts.length, document.parts[0].kind),
      tokens > 0 && `about ${count(tokens, 'token')}`,
    ]
    const opening = document && clip(oneLine(document.text.slice(0, OPENING_CHARS * 4)), OPENING_CHARS)
    return `${path} (${facts.filter(Boolean).join(', ')})${opening ? `: ${JSON.stringify(opening)}` : ''}`
  })
  return { lines, tokens: total }
}

/** Each opened file's text, or why it has none. */
async function openSome(
  workspace: Workspace,
  projectId: string,
  files: AttachedFile[],
): Promise<Map<string, DocumentText | string>> {
  const opened = new Map<string, DocumentText | string>()
  const chosen = files.filter(({ path, bytes }) => bytes <= LARGEST_OPENED && kindOf(path) !== 'picture')
  const timeUp = sleep(PATIENCE_MS, undefined, { ref: false })
  for (const { path } of chosen.slice(0, MOST_OPENED)) {
    const document = await Promise.race([workspace.read(projectId, path, null).catch(explain), timeUp])
    if (document === undefined) break
    opened.set(path, document)
  }
  return opened
}
