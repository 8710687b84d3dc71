import type { Unzipped } from 'fflate'
import readWorkbook from 'read-excel-file/node'
import { parseSheets } from '../tables/sheets.ts'
import type { Cell, Parsed } from '../types.ts'
import { unpackOffice } from './office.ts'

const FORMULA_ALONE = /<c r="(\w+)"(?![^>]*t="str")[^>]*><f(?: [^>]*)?(?:\/>|>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/g
/** Excel stores a time as a moment, counted from here. */
const DAY_ZERO = Date.UTC(1899, 11, 30)
/** An earlier moment is a time of day or a duration, such as 55:00. This allows for 10,000 hours. */
const LONGEST_DURATION = Date.UTC(1901, 2, 1)

export async function readXlsx(bytes: Buffer, name: string): Promise<Parsed> {
  const sheets = await readWorkbook(unpackOffice(bytes, name, showGaps))
  return parseSheets(sheets.map(({ sheet, data }) => ({ name: sheet, grid: data.map((row) => row.map(toCell)) })))
}

/** The parser reads an error, and a formula that was never calculated, as an empty cell. As text they are seen. */
function showGaps(entries: Unzipped): void {
  for (const [path, xml] of Object.entries(entries)) {
    if (!path.includes('worksheets/')) continue
    const mended = Buffer.from(xml)
      .toString()
      .replaceAll(/ t="e"(?=[^<>]*>)/g, ' t="str"')
      .replaceAll(FORMULA_ALONE, '<c r="$1" t="str"><v>#NOT CALCULATED</v></c>')
    entries[path] = Buffer.from(mended)
  }
}

function toCell(value: unknown): Cell {
  // Excel shows 15 digits; the rest is the noise of binary fractions.
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(15))
  if (!(value instanceof Date)) return value as Cell
  const time = Math.round(value.getTime() / 1000) * 1000
  const moment = new Date(time).toISOString().slice(0, 19).replace('T', ' ')
  if (time < DAY_ZERO || time >= LONGEST_DURATION) return moment.replace(' 00:00:00', '')
  return String(Math.floor((time - DAY_ZERO) / 3_600_000)).padStart(2, '0') + moment.slice(13)
}
