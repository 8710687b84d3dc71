import type { Claim } from './claims.ts'
import {
  agrees,
  follows,
  isAmong,
  isPerPeriod,
  isPrinted,
  isReversed,
  isSameKind,
  isSlipOf,
  resembles,
  strictly,
  TELLING_DIGITS,
} from './compare.ts'
import { type Figure, findFigures, markOf } from './find-figures.ts'

/** What one citation gives as proof. */
export interface Proof {
  kind: 'quote' | 'calculation'
  /** How a message names it: the quote itself, or the calculation's number. */
  text: string
  figures: Figure[]
  /** The figures in the source's sentence or row that holds the quote, and those in the passage around it. */
  beside: Figure[]
  nearby: Figure[]
}

export interface Grounds {
  proofsOf: (note: string) => Proof[]
  /** What the user has said since the brief, which stands above any source. */
  directions: Figure[]
  brief: Figure[]
  /** The numbers that the latest calculations printed. */
  printed: Figure[]
  /** Those with about the same digits, out of all that the tasks have read and calculated. */
  read: (figure: Figure) => Figure[]
}

export type Finding = { claim: Claim; figure: Figure } & (
  | { verdict: 'cited' | 'supported' | 'unsourced' }
  | { verdict: 'mismatch'; proof: Proof; rival: Figure }
)

interface Reading {
  claim: Claim
  figures: Figure[]
  proofs: (Proof & { at: number })[]
  /** Its figures that one of its proofs holds. */
  cited: Figure[]
}

/** "Three options" and "2 of them" count things in the document itself. */
const LARGEST_COUNT = 12
/** More operands than this would lead to almost any figure by chance. */
const [FEW_OPERANDS, MANY_OPERANDS] = [16, 40]
const PERIOD = /year|annu|month|week|quarter|da(?:y|ily)|p\.a\.|j[aä]hr|monat|woche|mois|mensu|año/i
/** How many figures back a document may repeat one of its own. */
const RECENT = 300

/** Compares every figure of a document with what is cited for it, and failing that with all that its tasks knew. */
export function* judgeFigures(claims: Claim[], grounds: Grounds): Generator<Finding> {
  const mark = markOf(claims.map(({ text }) => text).join('\n'))
  const readings = claims.map((claim): Reading => {
    const figures = findFigures(claim.text, mark)
    const proofs = claim.notes.flatMap(({ at, text }) => grounds.proofsOf(text).map((proof) => ({ ...proof, at })))
    const cited = figures.filter((figure) => proofs.some((proof) => proof.figures.some((one) => agrees(figure, one))))
    return { claim, figures, proofs, cited }
  })
  const proven = readings.flatMap(({ cited }) => cited)
  const earlier: Figure[] = []
  for (const reading of readings) {
    for (const figure of reading.figures) {
      const context = { ...grounds, proven, earlier, inTable: tableOperands(reading.claim, figure, mark) }
      const finding = judge(figure, reading, context)
      if (finding.verdict === 'cited' || finding.verdict === 'supported') earlier.push(figure)
      const isSmall = !figure.unit && Number.isInteger(figure.value) && figure.value <= LARGEST_COUNT
      const isCount = isSmall || !/\d/.test(figure.text)
      const leavesOne = reading.proofs.some(
        (proof) => proof.kind === 'quote' && !proof.figures.every((one) => states(reading, one)),
      )
      if (finding.verdict !== 'unsourced' || !isCount || leavesOne) yield finding
    }
  }
}

const states = ({ figures }: Reading, source: Figure): boolean => figures.some((one) => agrees(one, source))

interface Context extends Grounds {
  /** The document's figures that their citations hold, and those before this one that have any source. */
  proven: Figure[]
  earlier: Figure[]
  inTable: { operands: Figure[]; totals: Figure[] }
}

function judge(figure: Figure, reading: Reading, context: Context): Finding {
  const { claim, proofs, cited } = reading
  const found = (verdict: 'cited' | 'supported' | 'unsourced'): Finding => ({ claim, figure, verdict })
  if (cited.includes(figure)) return found('cited')
  const beside = proofs.flatMap((proof) => proof.beside)
  const isStated = isAmong(figure, context.directions) || beside.some((one) => agrees(figure, one))
  if (isStated) return found('supported')
  const conflict = conflictOf(figure, reading)
  if (conflict?.proof.kind === 'quote' && conflict.rival.value === figure.value && isReversed(figure, conflict.rival))
    return { claim, figure, verdict: 'mismatch', ...conflict }
  if (isWorkedOut(figure, reading, context, conflict)) return found('supported')

  const nearby = proofs.flatMap((proof) => proof.nearby)
  const isKnown = [nearby, context.proven, context.earlier.slice(-RECENT), context.brief].some((some) =>
    isAmong(figure, some),
  )
  if (conflict?.isPlain) return { claim, figure, verdict: 'mismatch', ...conflict }
  if (isKnown) return found('supported')
  // A round figure stands somewhere in any long source, so that clears it only where its own quote does not gainsay it.
  const read = context.read(figure)
  const isExact = figure.digits >= TELLING_DIGITS && read.some(({ value }) => value === figure.value)
  if (isAmong(figure, read)) return found(conflict && !isExact ? 'unsourced' : 'supported')
  if (conflict) return { claim, figure, verdict: 'mismatch', ...conflict }
  return found(isPrinted(figure, context.printed) ? 'supported' : 'unsourced')
}

/**
 * Whether the figure follows from others by one step of arithmetic. The fewer digits it has, the nearer those must
 * stand. Against a conflict, the step must start from a figure that the quote was cited for.
 */
function isWorkedOut(
  figure: Figure,
  { claim, figures, proofs }: Reading,
  context: Context,
  conflict?: Conflict,
): boolean {
  const { inTable, earlier, brief } = context
  if (inTable.totals.some((total) => agrees(figure, total))) return true
  const quoted = proofs.flatMap((proof) => (proof.kind === 'quote' ? proof.figures : []))
  const own = figures.filter((one) => one !== figure && !quoted.some((other) => agrees(one, other)))
  const beside = proofs
    .flatMap((proof) => proof.beside)
    .filter((one) => !quoted.some(({ value }) => value === one.value))
  const close = [...quoted, ...own, ...(conflict ? [] : [...beside, ...inTable.operands, ...earlier.slice(-2)])].slice(
    0,
    FEW_OPERANDS,
  )
  const namesPeriod = PERIOD.test(`${claim.text} ${claim.table?.row[0] ?? ''}`) || (claim.table && !conflict)
  const starts = conflict?.proof.kind === 'quote' ? conflict.unused : close
  const sought = proofs.length > 0 ? figure : strictly(figure)
  if (follows(sought, starts, close) || (namesPeriod && isPerPeriod(figure, starts))) return true
  if (figure.digits < TELLING_DIGITS || (conflict && isSlipOf(figure, conflict.rival))) return false
  const computed = proofs.flatMap((proof) => (proof.kind === 'calculation' ? proof.figures : []))
  if (follows(figure, own, computed.slice(0, FEW_OPERANDS))) return true
  // Among so many operands, an uncited figure would follow by chance.
  if (proofs.length === 0 && context.printed.length > 0) return false
  const around = [...computed, ...beside, ...proofs.flatMap((proof) => proof.nearby)]
  const wider = [around, earlier.slice(-MANY_OPERANDS), brief].flatMap((some) => some.slice(0, MANY_OPERANDS))
  // Rounding would let one of so many results fit.
  const exact = { ...figure, isRough: false, step: Math.min(figure.step, figure.value / (conflict ? 2000 : 300)) }
  return follows(exact, starts, wider)
}

interface Conflict {
  proof: Proof
  /** The proof's figures that the claim does not state, and the one of them that this figure is most like. */
  unused: Figure[]
  rival: Figure
  /** The citation can be there for nothing else, so the conflict holds even if the source has the figure elsewhere. */
  isPlain: boolean
}

/** The figure in the citation after this one that it seems to be a wrong copy of. */
function conflictOf(figure: Figure, reading: Reading): Conflict | undefined {
  const { claim, figures, proofs } = reading
  const at = (proofs.find((proof) => proof.at >= figure.end) ?? proofs.at(-1))?.at
  const isUsed = (source: Figure): boolean => states(reading, source)
  const own = proofs.filter((proof) => proof.at === at)
  const isIdle = !own.some((proof) => proof.figures.some(isUsed))
  const isLast = figures.findLast(({ end }) => end <= (at ?? 0)) === figure
  for (const proof of own) {
    const isQuote = proof.kind === 'quote'
    // A bare number may count anything, so it is a rival only where nothing else can be meant, or where it is close.
    const isRival = (source: Figure): boolean =>
      source.unit
        ? resembles(figure, source, 3)
        : (isIdle || figure.digits >= TELLING_DIGITS) && resembles(figure, source, isIdle && isLast ? 3 : 1.25)
    const distance = ({ value }: Figure): number => Math.abs(Math.log(value / figure.value))
    const unused = proof.figures.filter((one) => !isUsed(one))
    const [rival] = unused
      .filter((one) => isSlipOf(figure, one) || isRival(one))
      .sort((a, b) => distance(a) - distance(b))
    if (!rival) continue
    const isAboutIt = claim.table ? figures.length === 1 : sharesWord(claim.text, figure, proof.text)
    return { proof, unused, rival, isPlain: isQuote && isIdle && isLast && isSameKind(figure, rival) && isAboutIt }
  }
  return undefined
}

/** Whether a word near the figure, other than its unit, is in the quote too. */
function sharesWord(text: string, { start, end, text: written }: Figure, quote: string): boolean {
  const stems = (some: string): string[] =>
    (some.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => word.slice(0, 5))
  const [quoted, unit] = [stems(quote), stems(written)]
  return stems(text.slice(Math.max(0, start - 40), end + 40)).some(
    (stem) => quoted.includes(stem) && !unit.includes(stem),
  )
}

/** The other figures of its row and the two above it, and the sums of its row and of its column. */
function tableOperands({ table, text }: Claim, figure: Figure, mark: ReturnType<typeof markOf>): Context['inTable'] {
  if (!table) return { operands: [], totals: [] }
  const column = table.firstColumn + text.slice(0, figure.start).split('|').length - 1
  const firstIn = (cell = ''): Figure[] => findFigures(cell, mark).slice(0, 1)
  const across = table.row.flatMap((cell, index) => (index === column ? [] : firstIn(cell)))
  const above = table.above.flatMap((row) => firstIn(row[column]))
  const totals = [across, above]
    .map((some) => some.filter((one) => isSameKind(figure, one)))
    .filter(({ length }) => length > 1)
    .map((some) => ({ ...figure, otherValue: undefined, value: some.reduce((sum, { value }) => sum + value, 0) }))
  return { operands: [...across, ...above.slice(-2)], totals }
}
