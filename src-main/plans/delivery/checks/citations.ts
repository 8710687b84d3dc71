import { setImmediate as nextTurn } from 'node:timers/promises'
import { toErrorShape } from '../../../contract/errors.ts'
import { clip, count } from '../../../contract/format.ts'
import type { CheckResult } from '../../../contract/outputs.ts'
import { kindOf } from '../../../documents/formats.ts'
import type { Evidence } from './evidence.ts'
import { footnotesOf } from './figures/claims.ts'
import { calculationsIn, type Citation } from './find-citations.ts'
import { faultOf } from './quotes.ts'
import { findUrls, pageOf } from './urls.ts'

const FAULTS_LISTED = 50

interface Finding {
  cited: string
  fault: string | undefined
}

/** One result for each citation that does not hold, and one for all those of a kind that do. */
export async function checkCitations(text: string, evidence: Evidence): Promise<CheckResult[]> {
  // Without a dot inside a word there is neither an address nor a file name.
  if (!/\S\.\w/.test(text)) return []
  const { byName, findCitations } = await evidence.inputs()
  const quoted: Finding[] = []
  const pictured: Finding[] = []
  for (const citation of findCitations(text)) {
    const name = citation.name.toLowerCase()
    const paths = byName.get(name) ?? []
    // A document on the web goes by its address.
    if (paths.length === 0 && evidence.web().names.has(name)) continue
    const cited = [citation.name, citation.locator?.text].filter(Boolean).join(', ')
    const fault = await faultAmong(paths, citation, evidence)
    if (fault && paths.some((path) => wasSeen(path, citation, evidence))) pictured.push({ cited, fault: undefined })
    else
      quoted.push({ cited, fault: fault && citation.ofPicture ? `${fault} No agent looked at that picture.` : fault })
    await nextTurn()
  }
  return [
    ...report(await checkUrls(findUrls(text), evidence), 'link', 'fetched, or given in the brief or an attachment'),
    ...report(quoted, 'quote', 'found in the attached files, at the place cited'),
    ...report(pictured, 'quote', 'read from a picture that an agent was shown, whose content code cannot check'),
  ]
}

/** A footnote can name only a calculation that was really run. */
export function checkCalculations(text: string, { told }: Evidence): CheckResult[] {
  const findings = calculationsIn([...footnotesOf(text).values()].join('\n')).map((number) => ({
    cited: `calculation ${number}`,
    fault: told().calculations.has(number) ? undefined : 'No task ran a calculation with that number.',
  }))
  return report(findings, 'calculation', 'cited, with code and result on the receipt')
}

/** Code cannot read a chart, but it knows which pictures the agents were shown. */
function wasSeen(path: string, { locator, quote, ofPicture }: Citation, { seen }: Evidence): boolean {
  if (!quote || !(ofPicture || kindOf(path) === 'picture')) return false
  return seen(path).some((pages) => locator?.kind !== 'pages' || pages.length === 0 || pages.includes(locator.from))
}

/** Files in different folders may share a name. The citation holds if it does for one of them. */
async function faultAmong(
  paths: string[],
  citation: Citation,
  { workspace, projectId }: Evidence,
): Promise<string | undefined> {
  let fault: string | undefined = 'No such file is attached.'
  for (const path of paths) {
    fault = await workspace.read(projectId, path, null).then(
      (document) => faultOf(citation, { ...document, isTable: kindOf(path) === 'table' }),
      (error) => `It cannot have been read: ${toErrorShape(error).message}`,
    )
    if (!fault) break
  }
  return fault
}

async function checkUrls(urls: string[], { web, attachedPages }: Evidence): Promise<Finding[]> {
  const fault = 'No task fetched it, and it is in neither the brief nor an attachment.'
  const findings: Finding[] = []
  for (const url of urls) {
    const isKnown = web().pages.has(pageOf(url)) || (await attachedPages()).has(pageOf(url))
    findings.push({ cited: url, fault: isKnown ? undefined : fault })
  }
  return findings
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
