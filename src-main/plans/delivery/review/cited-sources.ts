import { findQuote } from '../../../contract/find-quote.ts'
import type { CheckedFigure, CitedQuote, Passage, Receipt } from '../../../contract/outputs.ts'
import { kindOf } from '../../../documents/formats.ts'
import type { PlanServices } from '../../services.ts'
import { proseOf } from '../checks/check-output.ts'
import { gatherEvidence } from '../checks/evidence.ts'
import { figuresOf } from '../checks/figures/check-figures.ts'
import { footnotesOf } from '../checks/figures/claims.ts'
import { calculationsIn, readLocator } from '../checks/find-citations.ts'
import { visibleText, withoutCode } from '../checks/markdown.ts'
import { citedPlace } from '../checks/quotes.ts'

/** How many characters are shown on each side of a quote. */
const PASSAGE = 1200

/** What an output cites: each footnote's quotes and calculations, and then the citations that stand in its text. */
export async function citationsOf(
  services: PlanServices,
  projectId: string,
  path: string,
): Promise<Pick<Receipt, 'citations' | 'calculations'>> {
  const evidence = gatherEvidence(services, projectId)
  const prose = await proseOf(path, evidence)
  const { byName, findCitations } = await evidence.inputs()
  const known = evidence.told().calculations
  const calculationsOf = (text: string): Receipt['calculations'] =>
    calculationsIn(text).flatMap((number) => known.get(number) ?? [])
  const quotesOf = (text: string): CitedQuote[] =>
    findCitations(text).flatMap(({ name, locator, quote }) => {
      const [source] = byName.get(name.toLowerCase()) ?? []
      return source ? { path: source, place: locator?.text ?? '', quote: quote ?? '' } : []
    })

  const footnotes = Array.from(footnotesOf(prose), ([label, text]) => ({
    label,
    text: visibleText(text),
    quotes: quotesOf(`[^${label}]: ${text}`),
    calculations: calculationsOf(text).map(({ number }) => number),
  }))
  const inText = quotesOf(prose.replaceAll(/^\s*\[\^.*/gm, '')).map((cited) => ({
    label: null,
    text: [cited.path.slice('inputs/'.length), cited.place, cited.quote && `"${cited.quote}"`]
      .filter(Boolean)
      .join(', '),
    quotes: [cited],
    calculations: [],
  }))
  return {
    citations: [...footnotes, ...inText].filter(({ quotes, calculations }) => quotes.length + calculations.length > 0),
    calculations: calculationsOf(prose),
  }
}

/** The source's text around a quote. A quote that is not at the place cited is shown where it does stand. */
export async function passageOf(
  { workspace }: PlanServices,
  projectId: string,
  { path, place, quote }: CitedQuote,
): Promise<Passage> {
  const source = await workspace.read(projectId, path, null)
  const cited = citedPlace(readLocator(place).locator, source)
  const { text, offset } =
    findQuote(cited.text, quote) || !findQuote(source.text, quote) ? cited : { ...source, offset: 0 }
  const [start = 0, end = 0] = findQuote(text, quote) ?? []
  const page = kindOf(path) === 'table' ? -1 : source.parts.findLastIndex((part) => part.start <= offset + start)
  return {
    before: text.slice(Math.max(0, start - PASSAGE), start),
    marked: text.slice(start, end),
    after: text.slice(end, end + PASSAGE),
    page: page === -1 ? null : page + 1,
  }
}

export async function listFigures(
  services: PlanServices,
  { projectId, path, text }: { projectId: string; path: string; text?: string },
): Promise<CheckedFigure[]> {
  const evidence = gatherEvidence(services, projectId)
  return figuresOf(text === undefined ? await proseOf(path, evidence) : withoutCode(text), evidence)
}
