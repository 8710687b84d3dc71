import readWorkbook from 'read-excel-file/node'
import { parseSheets } from '../tables/sheets.ts'
import type { Cell, Parsed } from '../types.ts'
import { unpackOffice } from './office.ts'

export async function readXlsx(bytes: Buffer, name: string): Promise<Parsed> {
  const sheets = await readWorkbook(unpackOffice(bytes, name))
  return parseSheets(sheets.map(({ sheet, data }) => ({ name: sheet, grid: data.map((row) => row.map(toCell)) })))
}

function toCell(value: unknown): Cell {
  // Excel shows 15 digits; the rest is the noise of binary fractions.
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(15))
  if (!(value instanceof Date)) return value as Cell
  const moment = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().slice(0, 19).replace('T', ' ')
  // A time of day is stored as a moment on the day that the calendar starts.
  return moment.startsWith('1899-12-3') ? moment.slice(11) : moment.replace(' 00:00:00', '')
}
