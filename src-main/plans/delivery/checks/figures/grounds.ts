import { setImmediate as nextTurn } from 'node:timers/promises'
import { findQuote } from '../../../../contract/find-quote.ts'
import { clip } from '../../../../contract/format.ts'
import type { DecimalMark } from '../../../../documents/tables/numbers.ts'
import type { Evidence } from '../evidence.ts'
import { calculationsIn, quotesIn } from '../find-citations.ts'
import { visibleText } from '../markdown.ts'
import { type CitedPlace, citedPlace } from '../quotes.ts'
import { bareFigure, type Figure, findFigures, markOf } from './find-figures.ts'
import type { Grounds, Proof } from './judge.ts'

/** How many characters on each side of a quote count as its passage. */
const PASSAGE = 1500
/** Figures are sorted into bins by their leading digits, so that a long source is not searched for each figure. */
const BINS = 100
/** Among more numbers than this, any short figure would stand by chance. */
const MOST_PRINTED = 400

const binOf = ({ value }: Figure): number => Math.floor((((Math.log10(value) % 1) + 1) % 1) * BINS)

/** A number that a program has printed: no part of a name, a date, a time or a formatted amount. */
const PRINTED = /(?<![\w.]|\d[-/:])\d+(?:\.\d+)?(?!\w|[-/:.]\d)/g

/**
 * In a program's output a comma or a space parts two numbers, and the word beside a number is seldom its unit. So each
 * number counts bare, and also as prose would be read, in case the code has formatted it.
 */
function figuresOfResult(result: string): Figure[] {
  const bare = (result.match(PRINTED) ?? []).map(bareFigure)
  const formatted = findFigures(result).filter(({ text }) => /\D/.test(text.replace('.', '')))
  return [...bare, ...formatted]
}

/** What all of a project's outputs are compared with. */
export async function sharedGrounds({ told, readTexts }: Evidence): Promise<Omit<Grounds, 'proofsOf'>> {
  const { brief, directions, calculations } = told()
  const read: Figure[][] = []
  for await (const text of readTexts()) {
    read.push(findFigures(text))
    await nextTurn()
  }
  const computed = [...calculations.values()].flatMap(({ result }) => figuresOfResult(result))
  const bins = Map.groupBy([...read.flat(), ...computed], binOf)
  return {
    directions: directions.flatMap((text) => findFigures(text)),
    brief: findFigures(brief),
    printed: computed.filter(({ unit }) => !unit).slice(-MOST_PRINTED),
    read: (figure) => [BINS - 1, 0, 1].flatMap((offset) => bins.get((binOf(figure) + offset) % BINS) ?? []),
  }
}

/** What a footnote or a bracket offers as proof: its quotes, and the results of the calculations that it names. */
export async function proofsIn(note: string, evidence: Evidence): Promise<Proof[]> {
  const { workspace, projectId, told } = evidence
  const { byName, findCitations } = await evidence.inputs()
  const computed = calculationsIn(note).flatMap((number): Proof | [] => {
    const calculation = told().calculations.get(number)
    if (!calculation) return []
    const [figures, nearby] = [figuresOfResult(calculation.result), figuresOfResult(calculation.code)]
    return { kind: 'calculation', text: `calculation ${number}`, figures, beside: [], nearby }
  })
  const citations = findCitations(`[^note]: ${note}`)
  const quoted: Proof[] = []
  for (const quote of quotesIn(note)) {
    const citation = citations.find((one) => one.quote === quote) ?? citations[0]
    const [path] = byName.get(citation?.name.toLowerCase() ?? '') ?? []
    const source = path && (await workspace.read(projectId, path, null).catch(() => undefined))
    const place = source ? citedPlace(citation?.locator, source) : undefined
    quoted.push(quoteProof(visibleText(quote), place))
  }
  return [...quoted, ...computed]
}

function quoteProof(quote: string, place: CitedPlace | undefined): Proof {
  const [start = 0, end = 0] = (place && findQuote(place.text, quote)) ?? []
  const before = place?.text.slice(Math.max(0, start - PASSAGE), start) ?? ''
  const after = place?.text.slice(start, end + PASSAGE) ?? ''
  const mark: DecimalMark | undefined = markOf(`${quote} ${before}${after}`)
  const breaks = /(?<=[.!?。])\s+(?=\p{Lu}|\d+\.)|\n(?=[\n|\p{Lu}]|\d+[.:])/u
  const sentence = `${before.split(breaks).at(-1)}${after.slice(0, end - start)}${after.slice(end - start).split(breaks, 1)[0]}`
  return {
    kind: 'quote',
    text: `the quote "${clip(quote, 120)}"`,
    figures: findFigures(quote, mark),
    beside: findFigures(place?.isRow ? place.text : sentence, mark),
    nearby: findFigures(before + after, mark),
  }
}
