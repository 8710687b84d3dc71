import type { TextRun } from '../../../../src-main/contract/files.ts'
import { findQuote } from '../../../../src-main/contract/find-quote.ts'
import type { Citation } from '../../../../src-main/contract/outputs.ts'

/** A footnote's mark is set at most this high, as a share of the text before it. */
const RAISED_SIZE = 0.85

const ruler = new OffscreenCanvas(1, 1).getContext('2d')
/** The page's own font is not at hand, but the letters of most fonts have about the same proportions. */
const widthOf = (text: string): number => ruler?.measureText(text).width ?? text.length

/** The parts of a page's runs that hold a text, and all that the page says before it. */
export function locate(runs: TextRun[], text: string): { boxes: TextRun[]; before: string } | undefined {
  const page = runs.map((run) => run.text).join(' ')
  const [start, end] = findQuote(page, text) ?? []
  if (start === undefined || end === undefined) return undefined
  let offset = 0
  const boxes = runs.flatMap((run) => {
    const { length } = run.text
    const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, length)]
    offset += length + 1
    if (from >= to) return []
    const reach = (letters: number): number => (run.width * widthOf(run.text.slice(0, letters))) / widthOf(run.text)
    return { ...run, x: run.x + reach(from), width: reach(to) - reach(from) }
  })
  return { boxes, before: page.slice(0, start) }
}

/** Where a page shows each citation: its text, and the raised numbers that lead to it. */
export function locateCitations(runs: TextRun[], citations: Citation[]): { citation: Citation; boxes: TextRun[] }[] {
  const raised = runs.filter(({ size }, index) =>
    runs.slice(Math.max(0, index - 4), index).some((before) => size < before.size * RAISED_SIZE),
  )
  return citations.flatMap((citation) => {
    const found = locate(runs, citation.text)
    if (!found) return []
    const number = citation.label !== null && /(\d+)\W*$/.exec(found.before.slice(-12))?.[1]
    const marks = raised.filter(({ text }) => number && text.trim().split(/[, ]+/).includes(number))
    return { citation, boxes: [...found.boxes, ...marks] }
  })
}

export const placeOf = ({ x, y, width, height }: TextRun): Record<string, string> => ({
  left: `${x * 100}%`,
  top: `${y * 100}%`,
  width: `${width * 100}%`,
  height: `${height * 100}%`,
})
