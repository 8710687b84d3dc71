import { clip, count } from '../../../contract/format.ts'
import { joinParts } from '../read/parts.ts'
import type { Cell, Parsed, Table } from '../types.ts'
import { columnLetters, writeRow } from './cells.ts'
import { readColumns } from './columns.ts'
import { filled, findLayout, type Row } from './layout.ts'
import type { DecimalMark } from './numbers.ts'

const PREVIEW_ROWS = 200
const PREVIEW_COLUMNS = 50

export interface Sheet {
  /** Empty for a CSV file. */
  name: string
  grid: Cell[][]
  /** What to assume where no number settles it. */
  decimalMark?: DecimalMark
}

export function parseSheets(sheets: Sheet[]): Parsed {
  const read = sheets.map(readSheet).filter((sheet) => sheet !== undefined)
  const csv = read.find(({ name }) => name === '')
  return {
    ...(csv ? { text: csv.text, parts: [] } : joinParts('sheet', read)),
    tablesJson: JSON.stringify(read.map(({ table }) => table)),
    preview: {
      kind: 'tables',
      tables: read.map(({ name, table, firstRows }) => ({ name, rows: firstRows, totalRows: table.rows.length + 1 })),
    },
  }
}

function readSheet({
  name,
  grid,
  decimalMark,
}: Sheet): { name: string; text: string; table: Table; firstRows: string[][] } | undefined {
  const { above, header, body, below } = findLayout(grid)
  const used = usedColumns(header ? [header, ...body] : body)
  if (used.length === 0) return undefined
  const names = uniqueNames(used.map((index) => String(header?.cells[index] ?? columnLetters(index))))
  const columns = readColumns(
    used.map((index) => body.map(({ cells }) => cells[index] ?? null)),
    decimalMark,
  )
  const doubts = columns.flatMap(({ doubt }, at) => (doubt ? `Column ${names[at]} was left as text: ${doubt}.` : []))
  const units = columns.flatMap(({ unit }, at) => {
    if (!unit) return []
    return unit === '%' ? `Column ${names[at]} holds fractions: 12% is 0.12.` : `Column ${names[at]} is in ${unit}.`
  })

  const asWritten = ({ number, cells }: Row): string =>
    writeRow(
      number,
      cells.map((cell) => String(cell ?? '')),
    )
  const asRead = ({ number }: Row, row: number): string => {
    const cells = Array<string>((used.at(-1) ?? 0) + 1).fill('')
    for (const [at, index] of used.entries()) cells[index] = columns[at]?.shown[row] ?? ''
    return writeRow(number, cells)
  }
  const legend = used.map((index, at) => `${columnLetters(index)}=${names[at]}`.replaceAll('\n', ' ')).join(', ')
  const text = [
    `${count(body.length, 'row')} of data, each after its row number. Columns: ${legend}`,
    ...doubts,
    ...(header ? [...above, header] : above).map(asWritten),
    ...body.map(asRead),
    ...below.map(asWritten),
  ].join('\n')

  const asides = [...above, ...below].map((row) => `Row ${row.number} is not data: ${filled(row).join(' | ')}`)
  const rows = body.map((_, row) => columns.map(({ values }) => values[row] ?? null))
  const shown = (row: number): string[] => columns.map((column) => column.shown[row] ?? '')
  const firstRows = [names, ...body.slice(0, PREVIEW_ROWS).map((_, row) => shown(row))]
  if (body.length <= PREVIEW_ROWS)
    firstRows.push(...below.map(({ cells }) => used.map((index) => String(cells[index] ?? ''))))
  return {
    name,
    text,
    table: { name, columns: names, rows, notes: [...asides, ...units, ...doubts] },
    firstRows: firstRows.map((row) => row.slice(0, PREVIEW_COLUMNS).map((cell) => clip(cell, 500))),
  }
}

function usedColumns(rows: Row[]): number[] {
  const used = new Set<number>()
  for (const { cells } of rows) cells.forEach((cell, index) => cell !== null && used.add(index))
  return [...used].sort((a, b) => a - b)
}

/** Code reads rows by column name, so a repeated one would hide a column. */
function uniqueNames(names: string[]): string[] {
  const seen = new Map<string, number>()
  return names.map((name) => {
    const times = (seen.get(name) ?? 0) + 1
    seen.set(name, times)
    return times > 1 ? `${name} (${times})` : name
  })
}
