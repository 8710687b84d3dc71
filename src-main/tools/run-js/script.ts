// What a script can read and write in its project.
import { readFile } from 'node:fs/promises'
import { explain, MusterError } from '../../contract/errors.ts'
import { clip, count } from '../../contract/format.ts'
import { readTablesJson } from '../../documents/documents.ts'
import { formatOf, isDocument, kindOf } from '../../documents/formats.ts'
import { findTable, tablesIn } from '../../documents/tables/packed.ts'
import { cleanPath } from '../../workspace/paths.ts'
import type { Workspace } from '../../workspace/types.ts'
import { authorOf, type ToolContext, type ToolReply } from '../tool.ts'
import { afterWrite, target } from '../writing.ts'
import { type Limits, runInSandbox } from './sandbox.ts'
import type { Question } from './script.worker.ts'

const LIMITS: Limits = { ms: 20_000, megabytes: 512 }
/** A larger file would not fit in the sandbox's memory, which takes long to find out. */
const LARGEST_FILE = 40e6
const MOST_WRITES = 1000

interface Script {
  code: string
  mayWrite: boolean
  /** A kept script runs again, and must not undo what was done to its files since. */
  isRerun?: boolean
}

export async function runScript(
  workspace: Workspace,
  script: Script,
  context: ToolContext,
  limits = LIMITS,
): Promise<ToolReply> {
  const { projectId } = context
  const { code, mayWrite, isRerun } = script
  /** By path, what became of its last write. */
  const reports = new Map<string, { text: string; failed?: boolean }>()
  const writesOf = new Map<string, number>()
  const inputs = new Set<string>()
  let writes = 0

  async function write({ ask, path: given, detail }: Question): Promise<void> {
    if (!mayWrite) throw new MusterError('forbidden', 'This code may only read.')
    if (++writes > MOST_WRITES)
      throw new MusterError('limit', `One run can write at most ${count(MOST_WRITES, 'time')}.`)
    if (detail.length > LARGEST_FILE)
      throw new MusterError('limit', `A script can write at most ${LARGEST_FILE / 1e6} MB to a file.`)
    const path = cleanPath(given)
    if (isRerun && workspace.stamp(projectId, path) && workspace.originOf(projectId, path) !== 'script') {
      reports.set(path, { text: `${path} was changed since the script wrote it, so it was left as it is.` })
      return
    }
    // A file's writes are numbered, so that a run which is repeated after a crash makes only those that are missing.
    const earlier = writesOf.get(path) ?? 0
    writesOf.set(path, earlier + 1)
    const to = {
      ...target(path, context),
      once: earlier ? `${context.callKey}:${earlier}` : context.callKey,
      script: code,
    }
    const report = await (typeof detail !== 'string'
      ? workspace.writeData(to, { bytes: detail })
      : ask === 'writeTable'
        ? workspace.writeData(to, { tablesJson: detail })
        : workspace.write({ ...to, content: detail }))
    reports.set(path, { text: afterWrite(`Wrote ${path}.`, path, report) })
  }

  async function answer(question: Question): Promise<string | Uint8Array> {
    const { ask, path } = question
    if (ask !== 'write' && ask !== 'writeTable') {
      const value = await read(workspace, question, context)
      if (ask !== 'list') inputs.add(cleanPath(path))
      return value
    }
    reports.delete(path)
    await write(question).catch((error: unknown) => {
      // The script may lose the error in a promise that nobody awaits.
      reports.set(path, { text: `${path} was not written. ${explain(error)}`, failed: true })
      throw error
    })
    return ''
  }

  const ran = await runInSandbox(script, answer, limits, context)
  const files = clip(Array.from(reports.values(), ({ text }) => text).join('\n'), context.pageChars / 2)
  const text = [fit(ran.text, context.pageChars - files.length - 1), files].filter(Boolean).join('\n')
  const failed = ran.failed || [...reports.values()].some((report) => report.failed)
  const written = clip([...writesOf.keys()].join(', '), 200)
  return {
    text: text || 'It gave no result. Use console.log.',
    failed,
    calculation: { language: 'js', code, inputs: [...inputs] },
    summary: written && !failed ? `Wrote ${written} with a script` : undefined,
  }
}

async function read(
  workspace: Workspace,
  { ask, path, detail }: Question,
  context: ToolContext,
): Promise<string | Uint8Array> {
  const { projectId } = context
  if (ask === 'list') return JSON.stringify((await workspace.list(projectId, path)).map((file) => file.path))
  const [file] = formatOf(path) === 'csv' || ask === 'bytes' ? await workspace.list(projectId, path) : []
  if (file && file.bytes > LARGEST_FILE)
    throw new MusterError('limit', `${file.path} is too large for JavaScript.`, 'Query a table with run_sql.')
  const located = await workspace.locate(projectId, path)
  if (ask === 'bytes') {
    if (!file || !workspace.stamp(projectId, file.path)) throw new MusterError('not_found', `There is no file ${path}.`)
    // Recognising the text in a picture that is only placed would be slow.
    if (isDocument(path) && kindOf(path) !== 'picture') await workspace.read(projectId, path, authorOf(context))
    else workspace.noteRead(projectId, file.path, authorOf(context))
    return readFile(located)
  }
  const { text } = await workspace.read(projectId, path, authorOf(context))
  if (ask === 'text') return text
  const tables = tablesIn(await readTablesJson(located, cleanPath(path)))
  return ask === 'sheets'
    ? JSON.stringify(tables.map(({ name }) => name))
    : findTable(tables, path, String(detail)).json
}

function fit(text: string, pageChars: number): string {
  const note = '\n[The output was cut. Log a summary or a slice of it.]'
  return text.length <= pageChars ? text : clip(text, pageChars - note.length) + note
}
