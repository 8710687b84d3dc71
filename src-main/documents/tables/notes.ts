// What a table's reader tells those who calculate with it.
import { clip, count } from '../../contract/format.ts'
import type { Column } from './columns.ts'
import { filled, type Row } from './layout.ts'

export const isFormulaError = (text: string): boolean => /^#(?:[A-Z/0]+[!?]|N\/A|NOT CALCULATED)$/.test(text)

/** What a calculation on this column could get wrong. Where its values are a sample, `all` has the real counts. */
export function doubtsAbout(
  name: string,
  { values, doubt }: Column,
  all?: { texts: number; errors: number },
): string[] {
  if (doubt) return [`Column ${name} was left as text: ${doubt}.`]
  const numbers = values.filter((value) => typeof value === 'number')
  const texts = values.filter((value) => typeof value === 'string')
  const errors = texts.filter(isFormulaError)
  if (errors[0])
    return [
      `Column ${name} has ${count(all?.errors ?? errors.length, 'formula')} without a value, such as ${errors[0]}.`,
    ]
  if (texts[0] !== undefined && numbers.length >= texts.length) {
    return [
      `Column ${name} has ${count(all?.texts ?? texts.length, 'cell')} of text among its numbers, such as "${clip(texts[0], 40)}".`,
    ]
  }
  const areDays = /date|datum/i.test(name) && numbers.length > 0 && numbers.every((day) => day > 20_000 && day < 80_000)
  return areDays ? [`Column ${name} may hold dates as Excel counts them, in days since 1899-12-30.`] : []
}

export function unitNotes(name: string, { unit }: Column): string[] {
  if (!unit) return []
  return [unit === '%' ? `Column ${name} holds fractions: 12% is 0.12.` : `Column ${name} is in ${unit}.`]
}

export function isLongerThan(header: Row | undefined): (row: Row) => boolean {
  const lastTitled = header?.cells.findLastIndex((cell) => cell !== null) ?? Infinity
  return ({ cells }) => cells.findLastIndex((cell) => cell !== null) > lastTitled
}

export const shiftedNote = ({ number }: Row): string =>
  `Row ${number} has more cells than the header, so its values may be shifted.`

export const totalsNote = (rows: number[]): string =>
  `Rows that may be totals, which a sum would count twice: ${clip(rows.join(', '), 200)}.`

export function furtherTablesNotes(names: string[]): string[] {
  const list = names.map((name) => `"${name}"`).join(', ')
  return list ? [`Further tables here, which are read by their own names: ${list}.`] : []
}

export const asideNote = (row: Row): string => `Row ${row.number} is not data: ${filled(row).join(' | ')}`
