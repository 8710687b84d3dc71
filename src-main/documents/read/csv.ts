import { MusterError } from '../../contract/errors.ts'
import { checkSize, splitCsv } from '../tables/delimited.ts'
import type { DecimalMark } from '../tables/numbers.ts'
import { parseSheets } from '../tables/sheets.ts'
import type { Cell, Parsed } from '../types.ts'
import { decodeText } from './text.ts'

export function readCsv(bytes: Buffer, name: string): Parsed {
  const text = decodeText(bytes, name)
  checkSize(text)
  const { rows, delimiter, brokenRow } = splitCsv(text)
  if (brokenRow) throw unclosedQuote(name, brokenRow)
  const joined = rows.findIndex((row) => swallowsRows(row, delimiter))
  const cautions = joined === -1 ? [] : [strayQuoteCaution(joined + 1)]
  return parseSheets([{ name: '', grid: rows.map(toCells), cautions, decimalMark: usualMark(delimiter) }])
}

export const toCells = (row: string[]): Cell[] => row.map((cell) => cell.trim() || null)

/** Where the comma is the decimal mark, programs separate cells with something else. */
export const usualMark = (delimiter: string): DecimalMark | undefined => (delimiter === ',' ? '.' : undefined)

export const unclosedQuote = (name: string, row: number): MusterError =>
  new MusterError('invalid', `${name} has a quote in row ${row} that is never closed.`, 'Close or remove it.')

export const swallowsRows = (row: string[], delimiter: string): boolean =>
  row.length > 1 && row.some((cell) => cell.includes('\n') && cell.split(delimiter).length > row.length)

export const strayQuoteCaution = (row: number): string =>
  `Row ${row} has a quoted cell over several lines that look like rows. A stray quote may have joined them.`
