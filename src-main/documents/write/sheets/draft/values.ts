import { DAY_MS, DAY_ZERO } from '../../../read/number-formats.ts'
import { type DateOrder, provenOrder, readDate } from '../../../tables/dates.ts'
import { type DecimalMark, provenMark, readNumber, valueOf } from '../../../tables/numbers.ts'
import type { Cell } from '../../../types.ts'

export interface Typed {
  value: Cell
  /** Shows the value as it was written. */
  format?: string
}

const CODE = /^(?:0\d+|\d{16,}|\+(?:\d ?){10,})$/
const DATE_FORMATS: [RegExp, string][] = [
  [/^\d\d?\./, 'dd.mm.yyyy'],
  [/^\d\d?\D+[a-z]{4}/i, 'd mmmm yyyy'],
  [/^\d\d?\D*[a-z]{3}/i, 'd mmm yyyy'],
  [/^[a-z]/i, 'mmm d, yyyy'],
]

/** For each column, what reads its cells. A spelling with two readings is settled by the column, then by the table. */
export function valueReaders(columns: string[][]): ((text: string) => Typed)[] {
  const figures = columns.map((texts) => texts.filter((text) => /\d/.test(text)))
  const [usualMark, usualOrder] = [provenMark(figures.flat()) ?? '.', provenOrder(figures.flat())]
  return figures.map((texts) => {
    // One code such as 00420 shows that the digits beside it are codes too, unless the column is a list of all sorts.
    if (texts.some((text) => CODE.test(text)) && !texts.some((text) => /[\p{Sc}%]/u.test(text)))
      return (text) => (/^[\d +]+$/.test(text) ? { value: text } : readValue(text))
    const [mark, order] = [provenMark(texts) ?? usualMark, provenOrder(texts) ?? usualOrder]
    return (text) => readValue(text, mark, order)
  })
}

export function readValue(text: string, mark: DecimalMark = '.', order?: DateOrder): Typed {
  if (!/\d/.test(text)) return { value: /^(?:TRUE|FALSE)$/.test(text) ? text === 'TRUE' : text || null }
  return (CODE.test(text) ? undefined : (asNumber(text, mark) ?? asMoment(text, order))) ?? { value: text }
}

function asNumber(text: string, mark: DecimalMark): Typed | undefined {
  const number = readNumber(text, mark)
  // "(1)" numbers an item.
  if (!number || /^\(\d\)$/.test(text)) return undefined
  const { unit, digits } = number
  const decimals = /\.\d+/.exec(digits)?.[0].replaceAll(/\d/g, '0') ?? ''
  // A whole number written without separators may be a year or a code.
  if (!unit && (/^-?\d+$/.test(text) || /e/i.test(digits))) return { value: valueOf(number) }
  const amount = `#,##0${decimals}`
  const leads = text.indexOf(unit) < text.search(/\d/)
  const positive =
    unit === '%'
      ? `0${decimals}%`
      : !unit
        ? amount
        : leads
          ? `"${unit}${unit.length > 1 ? ' ' : ''}"${amount}`
          : `${amount} "${unit}"`
  const format = text.startsWith('(')
    ? `${positive};(${positive})`
    : text.startsWith('+')
      ? `+${positive};-${positive}`
      : positive
  return { value: valueOf(number), format }
}

function asMoment(text: string, order: DateOrder | undefined): Typed | undefined {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? []
  if (hours)
    return { value: (Number(hours) * 60 + Number(minutes)) / 1440, format: hours.length > 1 ? 'hh:mm' : 'h:mm' }
  const iso = readDate(text, order ?? 'day first')
  if (!iso || iso < '1900-03' || iso > '3' || (!order && iso !== readDate(text, 'month first'))) return undefined
  const value = (Date.parse(`${iso.slice(0, 10)}T${iso.slice(11) || '00:00:00'}Z`) - DAY_ZERO) / DAY_MS
  if (Number.isNaN(value)) return undefined
  const slashes =
    order && /^\d\d?[-/]\d/.test(text) ? { 'day first': 'dd/mm/yyyy', 'month first': 'mm/dd/yyyy' }[order] : undefined
  const day = slashes ?? DATE_FORMATS.find(([pattern]) => pattern.test(text))?.[1] ?? 'yyyy-mm-dd'
  return { value, format: iso.length > 10 ? `${day} hh:mm` : day }
}

const withoutLiterals = (format = ''): string =>
  format.replaceAll(/"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].|general/gi, '')
export const isDateFormat = (format?: string): boolean => /[dmyh]/i.test(withoutLiterals(format))
export const isPercentFormat = (format?: string): boolean => withoutLiterals(format).includes('%')

/** Excel takes a file with any other letter outside quotes for damaged. */
export function isNumberFormat(format: string): boolean {
  const signs = withoutLiterals(format).replaceAll(/am\/pm|e[-+]0|\[[hms]+\]/gi, '')
  return (
    format.length < 255 &&
    /^[^a-z"[\]]*$|^[^a-ce-gi-ln-rt-xz"#[\]]*$/i.test(signs) &&
    signs.split(';').length <= 4 &&
    !/^(?!general$)[a-z]{5,}$/i.test(format)
  )
}
