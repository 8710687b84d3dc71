import { posix } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { toErrorShape } from '../../../contract/errors.ts'
import { clip, count } from '../../../contract/format.ts'
import type { CheckResult } from '../../../contract/outputs.ts'
import { formatOf } from '../../../documents/formats.ts'
import type { Workspace } from '../../../workspace/types.ts'
import { type Citation, findCitations } from './find-citations.ts'
import { faultOf } from './quotes.ts'
import { findUrls, mentionsUrl, pageOf } from './urls.ts'

const FAULTS_LISTED = 50

interface Sources {
  workspace: Workspace
  projectId: string
  brief: string
}

interface Finding {
  cited: string
  fault: string | undefined
}

/** One result for each citation that does not hold, and one for all those of a kind that do. */
export async function checkCitations(text: string, sources: Sources): Promise<CheckResult[]> {
  const { workspace, projectId } = sources
  // Without a dot inside a word there is neither an address nor a file name.
  if (!/\S\.\w/.test(text)) return []
  const inputs = (await workspace.list(projectId, 'inputs')).map(({ path }) => path)
  const urls = findUrls(text)
  const citations = findCitations(text, inputs.map(nameOf))
  if (urls.length + citations.length === 0) return []

  const fetched = workspace
    .sources(projectId)
    .flatMap(({ source, cause }) => (cause === null && /^https?:/i.test(source) ? source : []))
  const quoted: Finding[] = []
  for (const citation of citations) {
    const paths = inputs.filter((path) => nameOf(path) === citation.name.toLowerCase())
    // A document on the web goes by its address.
    if (paths.length === 0 && fetched.some((url) => nameOf(url) === citation.name.toLowerCase())) continue
    const cited = [citation.name, citation.locator?.text].filter(Boolean).join(', ')
    quoted.push({ cited, fault: await faultAmong(paths, citation, sources) })
    await nextTurn()
  }
  return [
    ...report(
      await checkUrls(urls, fetched, inputs, sources),
      'link',
      'fetched, or given in the brief or an attachment',
    ),
    ...report(quoted, 'quote', 'found in the attached files, at the place cited'),
  ]
}

function nameOf(path: string): string {
  return posix.basename(path).normalize().toLowerCase()
}

/** Files in different folders may share a name. The citation holds if it does for one of them. */
async function faultAmong(
  paths: string[],
  citation: Citation,
  { workspace, projectId }: Sources,
): Promise<string | undefined> {
  let fault: string | undefined = 'No such file is attached.'
  for (const path of paths) {
    fault = await workspace.read(projectId, path, null).then(
      (document) => faultOf(citation, { ...document, isTable: ['csv', 'xlsx'].includes(formatOf(path)) }),
      (error) => `It cannot have been read: ${toErrorShape(error).message}`,
    )
    if (!fault) break
  }
  return fault
}

async function checkUrls(
  urls: string[],
  fetched: string[],
  inputs: string[],
  { workspace, projectId, brief }: Sources,
): Promise<Finding[]> {
  const pages = new Set(fetched.map(pageOf))
  const unmatched = new Set(urls.filter((url) => !pages.has(pageOf(url)) && !mentionsUrl(brief, url)))
  for (const path of inputs) {
    if (unmatched.size === 0) break
    const text = await workspace.readText(projectId, path).catch(() => '')
    for (const url of findUrls(text)) pages.add(pageOf(url))
    for (const url of unmatched) if (pages.has(pageOf(url)) || mentionsUrl(text, url)) unmatched.delete(url)
  }
  const fault = 'No task fetched it, and it is in neither the brief nor an attachment.'
  return urls.map((url) => ({ cited: url, fault: unmatched.has(url) ? fault : undefined }))
}

function report(findings: Finding[], noun: string, outcome: string): CheckResult[] {
  const result = (label: string, passed: boolean, detail: string | null): CheckResult => ({
    kind: 'citation',
    label,
    passed,
    detail,
  })
  const faults = findings.flatMap(({ cited, fault }) =>
    fault ? result(`Cites ${clip(cited, 300)}`, false, clip(fault, 500)) : [],
  )
  const results = faults.slice(0, FAULTS_LISTED)
  if (faults.length > results.length) {
    results.push(result(`${count(faults.length - results.length, `more ${noun}`)} without a source`, false, null))
  }
  if (findings.length > faults.length)
    results.push(result(`${count(findings.length - faults.length, noun)} ${outcome}`, true, null))
  return results
}
