import { extensionsWhere } from '../../../documents/formats.ts'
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
  /** It says that it rests on a picture, and not on the file's text. */
  ofPicture?: true
}

const CITED_KINDS = extensionsWhere(({ kind, binary }) => kind === 'table' || (binary && kind !== 'picture'))
const ANY_DOCUMENT = new RegExp(
  String.raw`(?<![\w.-])[\p{L}\p{N}][\p{L}\p{N}_.-]{0,100}\.(?:${CITED_KINDS.join('|').replaceAll('.', '')})$`,
  'iu',
)
const LONGEST_NAME = 255
const LEAD = String.raw`^[\s,;:*_\x60([\]，：、]*`
const PAGES = new RegExp(String.raw`${LEAD}((?:pp?\.?|pages?|pg\.?|S\.|Seite) ?(\d+)(?: ?[-–] ?(\d+))?)`, 'i')
const SHEET = String.raw`(?:([^!"“\n]{1,40})!|[Ss]heet ([^,\n]{1,33}), )?`
const CELLS = new RegExp(
  String.raw`${LEAD}(${SHEET}(?:(?:[Cc]ells? )?\$?([A-Z]{1,3})\$?(\d+)(?:[:–-]\$?([A-Z]{1,3})\$?(\d+))?|[Rr]ows? (\d+)(?: ?[-–] ?(\d+))?))(?= ?[:,;.)\]|"“：]| *$)`,
)
const PICTURE = new RegExp(String.raw`${LEAD}(?:slide \d+, )?picture(?: \d+)?(?= ?[:)])`, 'i')
const QUOTE = String.raw`(?:"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|「([^」]+)」)`
// In CSV, a quote straight after the separator only starts the next cell.
const QUOTE_AFTER = new RegExp(String.raw`^(?![,;\t]")[\s,;:*_\x60)\]：–—-]*${QUOTE}`)
const QUOTE_ANYWHERE = new RegExp(QUOTE)
const QUOTE_BEFORE = new RegExp(String.raw`${QUOTE}[\s,.*_–—-]*[([]?(?:inputs/)?$`)
const CALCULATION =
  /(?<=^|[:;,([|] ?|see |and )[ *_]*(?:c[aá]lc\p{L}*\.?|berechnung|berekening) #?(\d+(?:(?:, | and | & )\d+)*)(?= ?[:;()\]|–—*_-]|[.,](?!\d)| *$)/gimu
/** How far from a file's name its page and quote may stand. */
const REACH = 1000

/**
 * A file's name is a citation when a page, a cell or a quote goes with it, or when it stands in a footnote or opens a
 * bracket. Elsewhere it is only mentioned. A file that is not attached counts only with a page, a cell or a quote.
 */
export function citationFinder(attached: string[]): (text: string) => Citation[] {
  const mentionsIn = mentionFinder(attached)
  return (text) => {
    const citations = withoutUrls(text)
      .normalize()
      .replaceAll('\\_', '_')
      .split('\n')
      .flatMap((line) => {
        const mentions = mentionsIn(line)
        return mentions.flatMap(({ name, known, index }, at): Citation[] => {
          const before = line.slice(Math.max(0, index - REACH), index)
          const after = line.slice(index + name.length, Math.min(index + REACH, mentions[at + 1]?.index ?? Infinity))
          const { locator, rest: afterLocator } = readLocator(after)
          const rest = afterLocator.replace(PICTURE, '')
          const ofPicture = rest === afterLocator ? undefined : true
          const inFootnote = /^\s*\[\^[^\]]+\]:/.test(line)
          const quote = quoted((inFootnote ? QUOTE_ANYWHERE : QUOTE_AFTER).exec(rest) ?? QUOTE_BEFORE.exec(before))
          const setApart = inFootnote || /[([](?:inputs\/)?$/i.test(before)
          return locator || quote || (known && setApart) ? [{ name, locator, quote, ofPicture }] : []
        })
      })
    return [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()]
  }
}

/** Looks names up from their ends, which takes as long for a thousand attachments as for one. */
function mentionFinder(attached: string[]): (line: string) => { name: string; known: boolean; index: number }[] {
  const names = new Set(attached)
  const lengths = [...new Set(attached.map(({ length }) => length))].sort((a, b) => b - a)
  const lastWords = new Set(attached.map((name) => /\w*$/.exec(name)?.[0]))
  return (line) =>
    Array.from(line.matchAll(/\.?\w+/g)).flatMap(({ 0: word, index }) => {
      const end = index + word.length
      if (!word.startsWith('.') && !lastWords.has(word.toLowerCase())) return []
      const before = line.slice(Math.max(0, end - LONGEST_NAME - 1), end)
      const size = lengths.find(
        (length) => names.has(before.slice(-length).toLowerCase()) && !/[\w.-]/.test(before.at(-length - 1) ?? ''),
      )
      const name = size
        ? before.slice(-size)
        : CITED_KINDS.includes(word.toLowerCase()) && ANY_DOCUMENT.exec(before)?.[0]
      return name ? { name, known: size !== undefined, index: end - name.length } : []
    })
}

/** Every quote in a footnote, whatever its source. */
export function quotesIn(note: string): string[] {
  return Array.from(note.normalize().matchAll(new RegExp(QUOTE, 'g'))).flatMap((match) => quoted(match) ?? [])
}

/** The numbers of the calculations that a text cites. A model may translate the word with the rest of its document. */
export function calculationsIn(text: string): number[] {
  const named = text.matchAll(CALCULATION).flatMap(([, numbers = '']) => numbers.match(/\d+/g) ?? [])
  return [...new Set(named.map(Number))]
}

function quoted(match: RegExpExecArray | null): string | undefined {
  return match?.slice(1).find((quote) => quote !== undefined && /[\p{L}\p{N}]/u.test(quote))
}

export function readLocator(after: string): { locator?: Locator; rest: string } {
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
