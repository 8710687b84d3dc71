import { MusterError } from '../../contract/errors.ts'
import { checkSize, splitCsv } from '../tables/delimited.ts'
import { parseSheets } from '../tables/sheets.ts'
import type { Parsed } from '../types.ts'
import { decodeText } from './text.ts'

export function readCsv(bytes: Buffer, name: string): Parsed {
  const text = decodeText(bytes, name)
  checkSize(text)
  const { rows, delimiter, brokenRow } = splitCsv(text)
  if (brokenRow) {
    throw new MusterError(
      'invalid',
      `${name} has a quote in row ${brokenRow} that is never closed.`,
      'Close or remove it.',
    )
  }
  const grid = rows.map((row) => row.map((cell) => cell.trim() || null))
  const swallowing = rows.findIndex((row) =>
    row.some((cell) => cell.includes('\n') && row.length > 1 && cell.split(delimiter).length > row.length),
  )
  const cautions =
    swallowing === -1
      ? []
      : [
          `Row ${swallowing + 1} has a quoted cell over several lines that look like rows. A stray quote may have joined them.`,
        ]
  // Where the comma is the decimal mark, programs separate cells with something else.
  return parseSheets([{ name: '', grid, cautions, decimalMark: delimiter === ',' ? '.' : undefined }])
}
