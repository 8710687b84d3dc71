import { parseChart } from '../../../contract/chart.ts'
import { explain, MusterError } from '../../../contract/errors.ts'
import type { CheckResult } from '../../../contract/outputs.ts'
import type { Checks } from '../../../contract/plan-file.ts'
import { previewDocument, readDocument } from '../../../documents/documents.ts'
import { extensionOf, formatOf, isDocument } from '../../../documents/formats.ts'
import type { Workspace } from '../../../workspace/types.ts'
import { checkCitations } from './citations.ts'
import { checkClaimedFiles } from './claimed-files.ts'
import { chartBlocks, withoutCode } from './markdown.ts'
import { checkColumns, checkSchema, checkText } from './rules.ts'

const PROSE = ['.md', '.markdown', '.txt']

interface OutputToCheck {
  workspace: Workspace
  projectId: string
  path: string
  checks: Checks | null
  brief: string
  /** The task's reply, where the task wrote the file itself. */
  note?: string | null
}

/** What code can tell about an output, from the real file. */
export async function checkOutput(output: OutputToCheck): Promise<CheckResult[]> {
  const { workspace, projectId, path, checks } = output
  const opens = { kind: 'file', label: 'The file exists and opens' } as const
  // Code, pictures and archives have no text to check, and an address in them cites nothing.
  const isRead = isDocument(path) || [...PROSE, '.json'].includes(extensionOf(path))
  let text: string
  try {
    text = await open(output, isRead || checks !== null)
  } catch (error) {
    return [{ ...opens, passed: false, detail: explain(error) }]
  }

  const results: CheckResult[] = [{ ...opens, passed: true, detail: null }, ...checkText(text, checks ?? {})]
  if (checks?.columns) {
    results.push(checkColumns(await previewDocument(await workspace.locate(projectId, path), path), checks.columns))
  }
  if (checks?.schema) results.push(await checkSchema(text, checks.schema))
  const prose = isRead ? withoutCode(text) : ''
  const claims = await checkClaimedFiles(`${prose}\n${output.note ?? ''}`, workspace, projectId)
  return [...results, ...(await checkCitations(prose, output)), ...claims]
}

async function open({ workspace, projectId, path }: OutputToCheck, read: boolean): Promise<string> {
  const [entry] = await workspace.list(projectId, path)
  if (!entry) throw new MusterError('not_found', `${path} does not exist.`)
  const empty = new MusterError('invalid', `${path} is empty.`)
  if (entry.bytes === 0) throw empty
  if (!read) return ''
  // The kept source of a document would not show that the file itself opens.
  const parsed = isDocument(path) ? await readDocument(await workspace.locate(projectId, path), path) : undefined
  const text = parsed && formatOf(path) === 'html' ? parsed.text : await workspace.readText(projectId, path)
  // A page that its script fills in has no text of its own.
  if (formatOf(path) !== 'html' && !text.trim()) throw empty
  if (PROSE.includes(extensionOf(path))) chartBlocks(text).forEach(parseChart)
  if (extensionOf(path) === '.json') assertJson(text, path)
  return text
}

function assertJson(text: string, path: string): void {
  try {
    JSON.parse(text)
  } catch (error) {
    throw new MusterError('invalid', `${path} is not valid JSON: ${explain(error)}`)
  }
}
