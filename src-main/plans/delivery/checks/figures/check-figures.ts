import { setImmediate as nextTurn } from 'node:timers/promises'
import { clip, count, oneLine } from '../../../../contract/format.ts'
import type { CheckedFigure, CheckResult } from '../../../../contract/outputs.ts'
import type { Evidence } from '../evidence.ts'
import { calculationsIn } from '../find-citations.ts'
import { withoutUrls } from '../urls.ts'
import { type Claim, findClaims } from './claims.ts'
import { proofsIn, sharedGrounds } from './grounds.ts'
import { type Finding, judgeFigures, type Proof } from './judge.ts'

const LISTED = 30
const PER_TURN = 100
/** How much of a figure's sentence is shown on each side of it. */
const SIDE = 45

const grounds = new WeakMap<Evidence, ReturnType<typeof sharedGrounds>>()

/** Every figure of a document, with what speaks for it. Work that had no sources at all has none to compare with. */
export async function figuresOf(markdown: string, evidence: Evidence): Promise<CheckedFigure[]> {
  if (!/\d/.test(markdown)) return []
  const { byName, findCitations } = await evidence.inputs()
  if (byName.size === 0 && !evidence.web().wasUsed && evidence.told().calculations.size === 0) return []
  const cites = (text: string): boolean => findCitations(text).length > 0 || calculationsIn(text).length > 0
  const claims = findClaims(withoutUrls(markdown), cites)
  const proofs = new Map<string, Proof[]>()
  for (const { text } of claims.flatMap(({ notes }) => notes)) {
    if (!proofs.has(text)) proofs.set(text, await proofsIn(text, evidence))
  }
  const shared = grounds.get(evidence) ?? sharedGrounds(evidence)
  grounds.set(evidence, shared)

  const figures: CheckedFigure[] = []
  for (const finding of judgeFigures(claims, { ...(await shared), proofsOf: (note) => proofs.get(note) ?? [] })) {
    if (figures.push(describe(finding)) % PER_TURN === 0) await nextTurn()
  }
  return figures
}

function describe(finding: Finding): CheckedFigure {
  const { claim, figure, verdict } = finding
  const instead = verdict === 'mismatch' ? `${finding.proof.text} gives ${withTrend(finding.rival)}` : null
  return { figure: figure.text, verdict, sentence: around(claim, figure), instead }
}

const withTrend = ({ text, trend }: Finding['figure']): string => (trend ? `a ${trend} of ${text}` : text)

function around({ text, table }: Claim, { start, end }: Finding['figure']): string {
  const [from, to] = [Math.max(0, start - SIDE), end + SIDE]
  const words = `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`
  const label = table && table.firstColumn > 0 ? `${clip(table.row[0] ?? '', SIDE)}: ` : ''
  return oneLine(label + words.replaceAll(/^…\S*|\S*…$/g, '…').replaceAll('|', ' · '))
}

/** One failed result for each figure that its citation gainsays, one for those that hold, and the list of the rest. */
export async function checkFigures(markdown: string, evidence: Evidence): Promise<CheckResult[]> {
  const figures = await figuresOf(markdown, evidence)
  const { mismatch = [], cited = [], unsourced = [] } = Object.groupBy(figures, ({ verdict }) => verdict)
  const results = mismatch.slice(0, LISTED).map(({ figure, sentence, instead }): CheckResult => ({
    kind: 'figure',
    label: `${figure} does not match its citation`,
    passed: false,
    detail: `"${sentence}", but ${instead}. Correct the figure, or cite the quote or calculation that gives it.`,
  }))
  if (cited.length > 0) {
    const label = `${count(cited.length, 'figure')} found in the quote or calculation cited`
    results.push({ kind: 'figure', label, passed: true, detail: null })
  }
  if (unsourced.length > 0) {
    const lines = unsourced.slice(0, LISTED).map(({ figure, sentence }) => `${figure} in "${sentence}"`)
    const label = `${count(unsourced.length, 'figure')} without a source`
    results.push({ kind: 'unsourced', label, passed: true, detail: lines.join('\n') })
  }
  return results
}
