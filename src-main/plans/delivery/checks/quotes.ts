import { escapeRegExp } from '../../../contract/format.ts'
import { readRows } from '../../../documents/tables/cells.ts'
import { readNumber, valueOf } from '../../../documents/tables/numbers.ts'
import type { DocumentText } from '../../../documents/types.ts'
import type { Citation, Locator } from './find-citations.ts'
import { visibleText } from './markdown.ts'

type Source = DocumentText & { isTable: boolean }

/** What is wrong with a citation of this source, if anything. */
export function faultOf({ locator, quote }: Citation, source: Source): string | undefined {
  const paged = source.parts[0]?.kind === 'page'
  const needed = paged ? 'pages' : source.isTable ? 'cells' : undefined
  const lacks = [needed && locator?.kind !== needed && (paged ? 'page' : 'cell'), !quote && 'quote'].filter(Boolean)
  if (!quote || lacks.length > 0) return `It gives no ${lacks.join(' and no ')}.`
  if (source.isTable && locator?.kind === 'cells') return cellFault(quote, locator, source)
  if (!paged || !locator) return holds(source.text, quote) ? undefined : `"${quote}" is not in that file.`

  const pages = bodies(source)
  if (holds(pages.slice(Math.max(locator.from - 1, 0), locator.to).join('\n'), quote)) return undefined
  const actual = pages.findIndex((page) => holds(page, quote)) + 1
  return actual > 0 ? `"${quote}" is on page ${actual}, not there.` : `"${quote}" is not in that file.`
}

export interface CitedPlace {
  text: string
  /** Where the pages start in the source's text. */
  offset: number
  isRow: boolean
}

/** The pages or the rows that are cited, or else all of the source. */
export function citedPlace(locator: Locator | undefined, source: DocumentText): CitedPlace {
  if (locator?.kind === 'cells') {
    const rows = sheetsNamed(locator.sheet, source).flatMap((text) => readRows(text, locator.from, locator.to))
    return { text: rows.map((row) => row.join(' | ')).join('\n'), offset: 0, isRow: true }
  }
  const first = locator && source.parts[locator.from - 1]
  const offset = first ? source.text.indexOf('\n', first.start) + 1 : 0
  return { text: source.text.slice(offset, first && source.parts[locator.to]?.start), offset, isRow: false }
}

function sheetsNamed(sheet: string | undefined, source: DocumentText): string[] {
  const isMeant = (index: number): boolean => !sheet || source.parts[index]?.name.toLowerCase() === sheet.toLowerCase()
  return source.parts.length === 0 ? [source.text] : bodies(source).filter((_, index) => isMeant(index))
}

function cellFault(
  quote: string,
  { sheet, columns, from, to }: Locator & { kind: 'cells' },
  source: Source,
): string | undefined {
  const sheets = sheetsNamed(sheet, source)
  if (sheets.length === 0) return `It has no sheet "${sheet}".`
  const cells = sheets
    .flatMap((text) => readRows(text, from, to))
    .flatMap((row) => (columns ? row.slice(columns[0], columns[1] + 1) : row))
    .filter(Boolean)
  const [figure, ...others] = new Set(figuresOf(quote))
  const found =
    figure === undefined
      ? holds(cells.join(' | '), quote)
      : cells.some(
          (cell) =>
            [figure, ...others].includes(figuresOf(cell)[0] ?? NaN) ||
            (figuresOf(cell).length === 0 && holds(cell, quote)),
        )
  if (found) return undefined
  return `"${quote}" is not there${cells.length === 1 ? `: the cell holds "${cells[0]}"` : ''}.`
}

/** A cell's 1250.5 may be quoted as 1,250.50 or as 1.250,50. */
function figuresOf(text: string): number[] {
  return (['.', ','] as const).flatMap((mark) => {
    const number = readNumber(text.trim(), mark)
    return number ? valueOf(number) : []
  })
}

/** Each page or sheet, without its mark. */
function bodies({ text, parts }: DocumentText): string[] {
  return parts.map(({ start }, index) => text.slice(text.indexOf('\n', start), parts[index + 1]?.start))
}

/** An ellipsis in a quote stands for words left out. */
function holds(text: string, quote: string): boolean {
  const whole = essence(text)
  let from = 0
  for (const piece of quote.split(/…|\.{3}/).map(essence)) {
    // Gaps may differ, with line breaks and hyphenation, but "profitable" is not found in "unprofitable".
    const letters = Array.from(piece.replaceAll(' ', ''), escapeRegExp).join(' *')
    const pattern = new RegExp(String.raw`${/^ *\p{Ll}/u.test(piece) ? '(?<!\\p{Ll})' : ''}${letters}`, 'gu')
    pattern.lastIndex = from
    if (!pattern.test(whole)) return false
    from = pattern.lastIndex
  }
  return true
}

/**
 * Letters, figures and gaps alone, since punctuation and ligatures differ between a page and its quote.
 * Each figure is closed off, so that 12 is not found in 120, 1.2 or -12.
 */
function essence(text: string): string {
  return visibleText(`( ${text.replaceAll('\n', ' ')}`)
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/((?<=[\s(])[-−–])?(\d+(?:[.,]\d+)*)|[^\p{L}\p{M}\p{N}\p{Sc}%]/gu, (_, minus, figure) =>
      figure ? `<${minus ? '-' : ''}${figure}>` : ' ',
    )
}
