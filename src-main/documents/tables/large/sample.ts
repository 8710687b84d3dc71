import type { Cell } from '../../types.ts'

const EVEN_CELLS = 1000
/** A column with more spellings than this holds free text. */
const MOST_SPELLINGS = 1000

/**
 * Enough of a column to decide how it is read: cells at even steps, and the first cell of each spelling. So one code
 * such as 00420, a second currency or the first 13th of a month has its say, wherever in the file it stands.
 */
export class ColumnSample {
  #even: string[] = []
  readonly #bySpelling = new Map<number, string>()
  #step = 1
  #seen = 0

  get cells(): Cell[] {
    return [...this.#even, ...this.#bySpelling.values()]
  }

  add(cell: string): void {
    if (this.#seen++ % this.#step === 0 && this.#even.push(copyOf(cell)) === 2 * EVEN_CELLS) {
      this.#even = this.#even.filter((_, at) => at % 2 === 0)
      this.#step *= 2
    }
    if (this.#bySpelling.size >= MOST_SPELLINGS) return
    const spelling = spellingOf(cell)
    if (!this.#bySpelling.has(spelling)) this.#bySpelling.set(spelling, copyOf(cell))
  }
}

/** A slice would keep alive the whole part of the file that it was cut from. */
const copyOf = (text: string): string => Buffer.from(text).toString()

/** A hash that tells of digits only how many there are, whether a zero leads, and whether they can be a month. */
function spellingOf(cell: string): number {
  let [hash, digits, value, leads, hasDigits] = [0, 0, 0, 0, false]
  for (let at = 0; at <= cell.length; at++) {
    const code = at < cell.length ? cell.charCodeAt(at) : 0
    if (code >= 48 && code <= 57) {
      if (digits++ === 0) leads = code
      value = value * 10 + code - 48
      hasDigits = true
      continue
    }
    const run = digits === 0 ? 0 : digits * 4 + (leads === 48 ? 2 : 0) + (value > 12 ? 1 : 0)
    hash = (Math.imul(hash, 1_000_003) + run * 65_536 + code) | 0
    digits = value = 0
  }
  return hasDigits ? hash : 0
}
