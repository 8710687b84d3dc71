import type { Cell } from '../types.ts'
import { type DateOrder, provenOrder, readDate } from './dates.ts'
import { type DecimalMark, provenMark, readNumber, valueOf } from './numbers.ts'

/** A longer spelling has a time of day, which seldom comes again. */
const DAY_CHARS = 12
const MOST_DAYS = 10_000

export interface Column {
  values: Cell[]
  /** Each value for a reader: as written, but with ISO dates and decimal points. */
  shown: string[]
  /** The currency, or `%`, that its numbers carried. */
  unit?: string
  /** Why it was left as text. */
  doubt?: string
  /** Reads a further cell of the column in the same way. A column of text has none. */
  read?: (cell: Cell) => Cell
}

/**
 * Turns text into numbers and dates, a column at a time. A spelling with two readings is settled by the other cells of
 * its column, then by the other columns, then by `usualMark`. It is never guessed.
 */
export function readColumns(columns: Cell[][], usualMark?: DecimalMark): Column[] {
  const narrow = columns.map((cells) => cells.map(withNarrowDigits))
  const texts = narrow.map((cells) => cells.filter(hasDigits))
  const marks = texts.map(provenMark)
  const orders = texts.map(provenOrder)
  return columns.map((cells, index) => {
    const own = texts[index] ?? []
    const asText = { values: cells, shown: cells.map((cell) => String(cell ?? '')) }
    if (own.length === 0) return asText
    const read =
      asDates(narrow[index] ?? [], own, orders[index] ?? agreed(orders)) ??
      asNumbers(narrow[index] ?? [], own, marks[index] ?? agreed(marks) ?? usualMark)
    return { ...asText, ...read }
  })
}

function asDates(cells: Cell[], texts: string[], order: DateOrder | undefined): Partial<Column> | undefined {
  // A long column has the same few days again and again.
  const known = new Map<Cell, string>()
  function read(cell: Cell): Cell {
    const seen = known.get(cell)
    if (seen) return seen
    const date = hasDigits(cell) && readDate(cell, order ?? 'day first')
    if (date && cell.length <= DAY_CHARS && known.size < MOST_DAYS) known.set(cell, date)
    return date || cell
  }
  const values = cells.map(read)
  if (!order) {
    const unsure = texts.find(
      (text) => /^\d\d?[-/]/.test(text) && readDate(text, 'day first') !== readDate(text, 'month first'),
    )
    if (unsure) return { doubt: `nothing shows whether the day or the month comes first in dates such as ${unsure}` }
  }
  const isDate = (cell: Cell): boolean => typeof cell === 'string' && /^\d{4}-\d\d-\d\d/.test(cell)
  return mostly(values, isDate) ? { read, values, shown: values.map((value) => String(value ?? '')) } : undefined
}

function asNumbers(cells: Cell[], texts: string[], mark: DecimalMark | undefined): Partial<Column> | undefined {
  // One code such as 00420 or a phone number shows that its neighbours are codes too.
  if (texts.some((text) => /^(?:0\d+|\d{16,}|\+(?:\d ?){10,})$/.test(text))) return undefined
  const numbers = cells.map((cell) => (hasDigits(cell) ? readNumber(cell, mark ?? '.') : undefined))
  const values = cells.map((cell, row) => (numbers[row] ? valueOf(numbers[row]) : cell))
  if (!mostly(values, (value) => typeof value === 'number')) return undefined
  const unsure = !mark && texts.find((text) => /[.,]/.test(text) && (readNumber(text, '.') ?? readNumber(text, ',')))
  if (unsure) return { doubt: `nothing shows whether ${unsure} has a decimal mark or a thousands mark` }
  const units = [...new Set(numbers.map((number) => number?.unit))].filter(Boolean)
  if (units.length > 1) return { doubt: `it mixes ${units.join(' and ')}` }
  const shown = numbers.map((number, row) => {
    if (!number) return String(cells[row] ?? '')
    return /^\p{Sc}$/u.test(number.unit)
      ? number.digits.replace(/^-?/, (sign) => sign + number.unit)
      : number.digits + number.unit
  })
  function read(cell: Cell): Cell {
    const number = typeof cell === 'string' && readNumber(cell, mark ?? '.')
    return number ? valueOf(number) : cell
  }
  return { read, values, shown, unit: units[0] }
}

/** Figures as an East Asian keyboard types them. */
export function withNarrowDigits(cell: Cell): Cell {
  return typeof cell === 'string' && /^[！-／：＄￥０-９]+$/.test(cell) ? cell.normalize('NFKC') : cell
}

function hasDigits(cell: Cell): cell is string {
  return typeof cell === 'string' && /\d/.test(cell)
}

/** Cells without a digit, such as "n/a", have no say. */
function mostly(cells: Cell[], test: (cell: Cell) => boolean): boolean {
  let lead = 0
  for (const cell of cells) lead += test(cell) ? 1 : -Number(hasDigits(cell))
  return lead > 0
}

function agreed<Choice>(choices: (Choice | undefined)[]): Choice | undefined {
  const [first, second] = new Set(choices.filter((choice) => choice !== undefined))
  return second === undefined ? first : undefined
}
