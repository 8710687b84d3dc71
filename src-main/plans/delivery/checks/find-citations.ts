import { escapeRegExp } from '../../../contract/format.ts'
import { columnIndex } from '../../../documents/tables/cells.ts'
import { withoutUrls } from './urls.ts'

export type Locator = { text: string; from: number; to: number } & (
  | { kind: 'pages' }
  | { kind: 'cells'; sheet: string | undefined; /** Undefined for whole rows. */ columns: [number, number] | undefined }
)

export interface Citation {
  /** The file's name as it was written. */
  name: string
  locator: Locator | undefined
  quote: string | undefined
}

const ANY_DOCUMENT = String.raw`[\p{L}\p{N}][\p{L}\p{N}_.-]{0,100}\.(?:pdf|docx|xlsx|csv)`
const LEAD = String.raw`^[\s,;:*_\x60([\]，：、]*`
const PAGES = new RegExp(String.raw`${LEAD}((?:pp?\.?|pages?|pg\.?|S\.|Seite) ?(\d+)(?: ?[-–] ?(\d+))?)`, 'i')
const SHEET = String.raw`(?:([^!"“\n]{1,40})!|[Ss]heet ([^,\n]{1,33}), )?`
const CELLS = new RegExp(
  String.raw`${LEAD}(${SHEET}(?:(?:[Cc]ells? )?\$?([A-Z]{1,3})\$?(\d+)(?:[:–-]\$?([A-Z]{1,3})\$?(\d+))?|[Rr]ows? (\d+)(?: ?[-–] ?(\d+))?))(?= ?[:,;.)\]|"“：]| *$)`,
)
const QUOTE = String.raw`(?:"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|「([^」]+)」)`
// In CSV, a quote straight after the separator only starts the next cell.
const QUOTE_AFTER = new RegExp(String.raw`^(?![,;\t]")[\s,;:*_\x60)\]：–—-]*${QUOTE}`)
const QUOTE_ANYWHERE = new RegExp(QUOTE)
const QUOTE_BEFORE = new RegExp(String.raw`${QUOTE}[\s,.*_–—-]*[([]?(?:inputs/)?$`)
/** How far from a file's name its page and quote may stand. */
const REACH = 1000

/**
 * A file's name is a citation when a page, a cell or a quote goes with it, or when it stands in a footnote or opens a
 * bracket. Elsewhere it is only mentioned. A file that is not attached counts only with a page, a cell or a quote.
 */
export function findCitations(text: string, attached: string[]): Citation[] {
  const names = attached.toSorted((a, b) => b.length - a.length).map(escapeRegExp)
  const mention = new RegExp(String.raw`(?<![\w.-])(?:(${names.join('|') || '(?!)'})|${ANY_DOCUMENT})(?!\w)`, 'giu')
  const citations = withoutUrls(text)
    .normalize()
    .replaceAll('\\_', '_')
    .split('\n')
    .flatMap((line) => {
      const mentions = [...line.matchAll(mention)]
      return mentions.flatMap(({ 0: name, 1: known, index }, at): Citation[] => {
        const before = line.slice(Math.max(0, index - REACH), index)
        const after = line.slice(index + name.length, Math.min(index + REACH, mentions[at + 1]?.index ?? Infinity))
        const { locator, rest } = readLocator(after)
        const inFootnote = /^\s*\[\^[^\]]+\]:/.test(line)
        const quote = quoted((inFootnote ? QUOTE_ANYWHERE : QUOTE_AFTER).exec(rest) ?? QUOTE_BEFORE.exec(before))
        const setApart = inFootnote || /(?:[([]|\bsource: )(?:inputs\/)?$/i.test(before)
        return locator || quote || (known && setApart) ? [{ name, locator, quote }] : []
      })
    })
  return [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()]
}

function quoted(match: RegExpExecArray | null): string | undefined {
  return match?.slice(1).find((quote) => quote !== undefined && /[\p{L}\p{N}]/u.test(quote))
}

function readLocator(after: string): { locator?: Locator; rest: string } {
  const pages = PAGES.exec(after)
  if (pages) {
    const [whole, text = '', from, to = from] = pages
    return { locator: { kind: 'pages', text, from: Number(from), to: Number(to) }, rest: after.slice(whole.length) }
  }
  const cells = CELLS.exec(after)
  if (!cells) return { rest: after }
  const [
    whole,
    text = '',
    named,
    sheet = named,
    left,
    top,
    right = left,
    bottom = top,
    from = top,
    to = bottom ?? from,
  ] = cells
  const columns: [number, number] | undefined = left && right ? [columnIndex(left), columnIndex(right)] : undefined
  return {
    locator: {
      kind: 'cells',
      text,
      sheet: sheet?.replaceAll(/^['"]|['"]$/g, ''),
      columns,
      from: Number(from),
      to: Number(to),
    },
    rest: after.slice(whole.length),
  }
}
