import { parseChart } from '../../../contract/chart.ts'
import { explain, MusterError } from '../../../contract/errors.ts'
import type { CheckResult } from '../../../contract/outputs.ts'
import type { Checks } from '../../../contract/plan-file.ts'
import { previewDocument, readDocument } from '../../../documents/documents.ts'
import { extensionOf, factsOf, formatOf, hasSource, isDocument, isForeign, kindOf } from '../../../documents/formats.ts'
import type { DocumentText } from '../../../documents/types.ts'
import { checkCalculations, checkCitations } from './citations.ts'
import { checkClaimedFiles } from './claimed-files.ts'
import type { Evidence } from './evidence.ts'
import { checkFigures } from './figures/check-figures.ts'
import { chartBlocks, withoutCode } from './markdown.ts'
import { checkColumns, checkOutline, checkPages, checkPhrases, checkSchema } from './rules.ts'

interface OutputToCheck {
  path: string
  checks: Checks | null
  /** The task's reply, where the task wrote the file itself. */
  note?: string | null
  /** A person answers for their own figures. */
  isPersons?: boolean
}

/** What code can tell about an output, from the real file. */
export async function checkOutput(
  { path, checks, note, isPersons }: OutputToCheck,
  evidence: Evidence,
): Promise<CheckResult[]> {
  const { workspace, projectId } = evidence
  // Code, pictures and archives have no text to check, and an address in them cites nothing.
  const hasText = isDocument(path) ? !['picture', 'archive'].includes(kindOf(path)) : isPlainProse(path) || isJson(path)
  const opens = { kind: 'file', label: hasText ? 'The file exists and opens' : 'The file exists' } as const
  let document: DocumentText
  try {
    document = await open(path, hasText || checks !== null, evidence)
  } catch (error) {
    return [{ ...opens, passed: false, detail: explain(error) }]
  }

  const { text } = document
  const outline = outlineOf(document, path, evidence)
  const results: CheckResult[] = [{ ...opens, passed: true, detail: null }, ...checkOutline(outline, checks ?? {})]
  if (checks?.pages) results.push(await checkPages(await workspace.locate(projectId, path), path, checks.pages))
  if (checks?.phrases) results.push(checkPhrases(document, checks.phrases))
  if (checks?.columns) {
    results.push(
      checkColumns(await previewDocument(await workspace.locate(projectId, path), path), document, checks.columns),
    )
  }
  if (checks?.schema) results.push(await checkSchema(text, checks.schema))
  const prose = hasText ? withoutCode(await ownWords(outline, path, evidence)) : ''
  const claims = await checkClaimedFiles(`${prose}\n${note ?? ''}`, evidence)
  const figures = statesFigures(path) && !isPersons ? await checkFigures(prose, evidence) : []
  return [
    ...results,
    ...(await checkCitations(prose, evidence)),
    ...checkCalculations(prose, evidence),
    ...figures,
    ...claims,
  ]
}

/** Pages, slides and sheets do not mark their headings and footnotes. The Markdown that these very bytes came from does. */
function outlineOf({ text, parts }: DocumentText, path: string, { workspace, projectId }: Evidence): string {
  return (parts.length > 0 && workspace.keptSource(projectId, path)) || text
}

/** The figures of a table or of code are its data, and are not cited one by one. */
const statesFigures = (path: string): boolean => isPlainProse(path) || ['prose', 'slides'].includes(kindOf(path))

/** What the figure check reads of a document. It is empty for any other file. */
export async function proseOf(path: string, evidence: Evidence): Promise<string> {
  if (!statesFigures(path)) return ''
  const document = await evidence.workspace.read(evidence.projectId, path, null)
  return withoutCode(await ownWords(outlineOf(document, path, evidence), path, evidence))
}

/** What a revised copy keeps of the user's document is no claim of the agent's. */
async function ownWords(
  text: string,
  path: string,
  { workspace, projectId, attachedLines }: Evidence,
): Promise<string> {
  if (!hasSource(path) || workspace.originOf(projectId, path) !== 'bytes') return text
  const kept = await attachedLines()
  return text
    .split('\n')
    .map((line) => (kept.has(line) ? '' : line))
    .join('\n')
}

const isPlainProse = (path: string): boolean => ['markdown', 'plain'].includes(formatOf(path))
const isJson = (path: string): boolean => extensionOf(path) === '.json'

/** Throws for a chart that the preview could not draw. The writers of documents refuse such a chart themselves. */
export function assertCharts(path: string, text: string): void {
  if (isPlainProse(path)) chartBlocks(text).forEach(parseChart)
}

async function open(path: string, read: boolean, { workspace, projectId }: Evidence): Promise<DocumentText> {
  const [entry] = await workspace.list(projectId, path)
  if (!entry) throw new MusterError('not_found', `${path} does not exist.`)
  const empty = new MusterError('invalid', `${path} is empty.`)
  if (entry.bytes === 0) throw empty
  if (isForeign(path)) await assertFormat(await workspace.locate(projectId, path), path)
  if (!read) return { text: '', parts: [] }
  // Agents read CSV and HTML as they stand, which would not show that they open.
  const parsed = isDocument(path) ? await readDocument(await workspace.locate(projectId, path), path) : undefined
  // A page that its script fills in has no text of its own.
  if (parsed && formatOf(path) === 'html') return parsed
  const document = await workspace.read(projectId, path, null)
  if (!document.text.trim()) throw empty
  assertCharts(path, document.text)
  if (isJson(path)) assertJson(document.text, path)
  return document
}

/** A command can put any bytes under any name. */
async function assertFormat(file: string, path: string): Promise<void> {
  const { fileTypeFromFile } = await import('file-type')
  const found = await fileTypeFromFile(file)
  const { mediaType, kind } = factsOf(formatOf(path))
  // Office files that do not begin with their own mark are told only as the container that they are.
  const inContainer = kind !== 'picture' && ['zip', 'cfb'].includes(found?.ext ?? '')
  if (found && (!mediaType || found.mime === mediaType || inContainer)) return
  throw new MusterError('invalid', `${path} is not in ${extensionOf(path).slice(1).toUpperCase()} format.`)
}

function assertJson(text: string, path: string): void {
  try {
    JSON.parse(text)
  } catch (error) {
    throw new MusterError('invalid', `${path} is not valid JSON: ${explain(error)}`)
  }
}
