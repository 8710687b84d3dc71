import { isAscii, isUtf8 } from 'node:buffer'
import { closeSync, openSync, readSync } from 'node:fs'
import iconv from 'iconv-lite'
import { unclosedQuote } from '../../read/csv.ts'
import { encodingOf } from '../../read/text.ts'
import { splitCsv } from '../delimited.ts'

/** A part ends anywhere, so its last rows are split again with the next part. */
const ROWS_HELD_BACK = 50
/** No real cell is as long. */
const LONGEST_QUOTE = 8e6

export interface CsvFile {
  file: string
  /** What messages call it. */
  name: string
  /** How many bytes are read at once. */
  partBytes?: number
}

export interface Batch {
  rows: string[][]
  /** The number of the first row, counted from 1. */
  first: number
  delimiter: string
}

function* partsOf({ file, partBytes = 2 ** 15 }: CsvFile): Generator<Buffer> {
  const descriptor = openSync(file, 'r')
  const part = Buffer.allocUnsafe(partBytes)
  try {
    for (let size = readSync(descriptor, part); size > 0; size = readSync(descriptor, part))
      yield part.subarray(0, size)
  } finally {
    closeSync(descriptor)
  }
}

/** The first part that is more than ASCII shows the encoding. */
function encodingOfFile(csv: CsvFile): string {
  for (const part of partsOf({ ...csv, partBytes: 2 ** 18 })) {
    if (part.includes(0)) return encodingOf(part, csv.name)
    if (isAscii(part)) continue
    const wholeLetters = part.subarray(0, part.findLastIndex((byte) => byte < 0x30) + 1)
    if (!isAscii(wholeLetters)) return isUtf8(wholeLetters) ? 'utf8' : encodingOf(wholeLetters, csv.name)
  }
  return 'utf8'
}

/** The rows of a CSV file as `splitCsv` gives them, with only a few in memory at a time. */
export function* batchesOf(csv: CsvFile): Generator<Batch> {
  const decoder = iconv.getDecoder(encodingOfFile(csv))
  // Small parts leave little for the garbage collector, but the first must be enough to show the delimiter.
  let [text, first, least] = ['', 1, csv.partBytes ?? 2 ** 18]
  let known: string | undefined
  for (const part of partsOf(csv)) {
    text += decoder.write(part)
    // The line feed that belongs to a carriage return may be in the next part.
    if (text.length < least || text.endsWith('\r')) continue
    const { rows, delimiter, brokenRow } = splitCsv(text, known)
    if (brokenRow && text.length > LONGEST_QUOTE) throw unclosedQuote(csv.name, first + brokenRow - 1)
    least = rows.length > ROWS_HELD_BACK ? 0 : text.length * 2
    if (least > 0) continue
    const lines = rows.splice(-ROWS_HELD_BACK).flatMap((row) => row.join().split('\n')).length
    text = lastLines(text, lines)
    known = delimiter
    yield { rows, first, delimiter }
    first += rows.length
  }
  const { rows, delimiter, brokenRow } = splitCsv(text + (decoder.end() ?? ''), known)
  if (brokenRow) throw unclosedQuote(csv.name, first + brokenRow - 1)
  yield { rows, first, delimiter }
}

function lastLines(text: string, lines: number): string {
  let at = text.length
  for (let left = lines; left > 0 && at > 0;) {
    at--
    if (text[at] === '\n' || (text[at] === '\r' && text[at + 1] !== '\n')) left--
  }
  return text.slice(at + 1)
}
