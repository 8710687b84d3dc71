import { clip, count } from '../../contract/format.ts'
import { checkCells } from '../limits.ts'
import { joinParts } from '../read/parts.ts'
import type { Cell, Parsed, Table } from '../types.ts'
import { columnLetters, NEXT_TABLE, writeRow } from './cells.ts'
import { readColumns } from './columns.ts'
import { filled, findLayout, mayBeTotal, type Row } from './layout.ts'
import {
  asideNote,
  doubtsAbout,
  furtherTablesNotes,
  isLongerThan,
  shiftedNote,
  totalsNote,
  unitNotes,
} from './notes.ts'
import type { DecimalMark } from './numbers.ts'
import { packTables } from './packed.ts'
import { findTables, keepColumns } from './side-tables.ts'
import { findStacked } from './stacked-tables.ts'

const PREVIEW_ROWS = 200
const PREVIEW_CELLS = 5000

export interface Sheet {
  /** Empty for a CSV file. */
  name: string
  grid: Cell[][]
  /** What to assume where no number settles it. */
  decimalMark?: DecimalMark
  /** By row and column, the text of the numbers that have a unit. */
  shown?: string[][]
  /** Where, counted from 0, a formula adds up the cells above. */
  sums?: { row: number; column: number }[]
  /** What a calculation should know. */
  cautions?: string[]
  /** What the sheet holds besides its cells, a line each. */
  remarks?: string[]
}

export function parseSheets(sheets: Sheet[]): Parsed {
  const bySheet = sheets.map(readTables).filter((tables) => tables.length > 0)
  const read = bySheet.flat()
  const texts = bySheet.map((tables) => ({
    name: tables[0]?.name ?? '',
    text: tables.map(({ text }) => text).join(NEXT_TABLE),
  }))
  const csv = texts.find(({ name }) => name === '')
  return {
    ...(csv ? { text: csv.text, parts: [] } : joinParts('sheet', texts)),
    tablesJson: packTables(read.flatMap(({ table }) => table ?? [])),
    preview: { kind: 'tables', tables: read.flatMap(({ preview }) => preview ?? []) },
  }
}

interface ReadSheet {
  name: string
  text: string
  table?: Table
  preview?: { name: string; rows: string[][]; totalRows: number }
}

/**
 * The main table on the left of a sheet has the sheet's name. Each other is named by where it
 * starts, as in "Sales (from G)" or "Sales (from row 12)".
 */
function readTables(sheet: Sheet): ReadSheet[] {
  const sides = findTables(sheet.grid)
  const cautions = [...(sheet.cautions ?? [])]
  const tables = sides.flatMap(([left, right], side) => {
    const columns = sides.length > 1 ? keepColumns(sheet.grid, [left, right]) : sheet.grid
    // An empty row is a hole in the grid, which flatMap passes over.
    const stacked = findStacked(columns.flatMap((cells, index) => ({ number: index + 1, cells })))
    cautions.push(...stacked.cautions)
    return stacked.tables.map(({ from, to }, at) => {
      const start = [side > 0 && columnLetters(left), at > 0 && `row ${from + 1}`].filter(Boolean).join(', ')
      return {
        name: start ? `${sheet.name} (from ${start})`.trim() : sheet.name,
        grid: columns.map((cells, row) => (row >= from && row < to ? cells : [])),
        sums: sheet.sums?.filter(({ row, column }) => column >= left && column < right && row >= from && row < to),
      }
    })
  })
  cautions.push(...furtherTablesNotes(tables.slice(1).map(({ name }) => name)))
  return tables.flatMap(
    (table, at) => readSheet({ ...sheet, ...table, ...(at > 0 ? { cautions: [], remarks: [] } : { cautions }) }) ?? [],
  )
}

function readSheet({
  name,
  grid,
  decimalMark,
  shown = [],
  sums = [],
  cautions = [],
  remarks = [],
}: Sheet): ReadSheet | undefined {
  const { above, header, body, below } = findLayout(grid, new Set(sums.map(({ row }) => row + 1)))
  const used = usedColumns(header ? [header, ...body] : body)
  if (used.length === 0) return remarks.length > 0 ? { name, text: remarks.join('\n') } : undefined
  checkCells(used.length * body.length)
  const names = columnNames(used, header, above)
  const columns = readColumns(
    used.map((index) => body.map(({ cells }) => cells[index] ?? null)),
    decimalMark,
  )
  for (const [at, column] of columns.entries()) {
    for (const [row, { number }] of body.entries()) {
      const text = shown[number - 1]?.[used[at] ?? 0]
      if (text) column.shown[row] = text
      if (text?.endsWith('%') && Number.parseFloat(text) !== column.values[row]) column.unit = '%'
    }
  }
  const doubts = columns.flatMap((column, at) => doubtsAbout(names[at] ?? '', column))
  const tooLong = body.find(isLongerThan(header))
  if (tooLong) doubts.push(shiftedNote(tooLong))
  const totals = body.filter(mayBeTotal).map(({ number }) => number)
  if (totals.length > 0 && totals.length < body.length) doubts.push(totalsNote(totals))
  const units = columns.flatMap((column, at) => unitNotes(names[at] ?? '', column))

  const asWritten = ({ number, cells }: Row): string =>
    writeRow(
      number,
      cells.map((cell, index) => (cell === null ? '' : (shown[number - 1]?.[index] ?? String(cell)))),
    )
  const asRead = ({ number, cells: { length } }: Row, row: number): string => {
    // Only as long as this row, since one stray cell can lie thousands of columns to the right.
    const cells = Array<string>(Math.min(length, (used.at(-1) ?? 0) + 1)).fill('')
    for (const [at, index] of used.entries()) if (index < length) cells[index] = columns[at]?.shown[row] ?? ''
    return writeRow(number, cells)
  }
  const summed = [...new Set(sums.map(({ row }) => row + 1))]
  const legend = used.map((index, at) => `${columnLetters(index)}=${names[at]}`.replaceAll('\n', ' ')).join(', ')
  const text = [
    `${count(body.length, 'row')} of data, each after its row number. Columns: ${legend}`,
    ...doubts,
    ...(summed.length > 0
      ? [`Totals, which are not counted as data, are in these rows: ${clip(summed.join(', '), 200)}.`]
      : []),
    ...cautions,
    ...(header ? [...above, header].sort((a, b) => a.number - b.number) : above).map(asWritten),
    ...inOrder([...body, ...below], [...body.map(asRead), ...below.map(asWritten)]),
    ...remarks,
  ].join('\n')

  const asides = [...above, ...below].map(asideNote)
  const rows = body.map((_, row) => columns.map(({ values }) => values[row] ?? null))
  const room = Math.min(PREVIEW_ROWS, Math.ceil(PREVIEW_CELLS / used.length))
  const firstRows = inOrder(
    [...body.slice(0, room), ...below],
    [
      ...body.slice(0, room).map((_, row) => columns.map(({ shown }) => shown[row] ?? '')),
      ...below.map(({ number, cells }) =>
        used.map((index) => shown[number - 1]?.[index] ?? String(cells[index] ?? '')),
      ),
    ],
  ).slice(0, room)
  return {
    name,
    text,
    table: { name, columns: names, rows, notes: [...asides, ...units, ...doubts, ...cautions] },
    preview: { name, rows: [names, ...firstRows], totalRows: 1 + body.length + below.length },
  }
}

/** Sorts what was made of each row by the rows' numbers, since a subtotal stands among the data. */
function inOrder<Made>(rows: Row[], made: Made[]): Made[] {
  return made
    .map((one, at) => ({ one, number: rows[at]?.number ?? 0 }))
    .sort((a, b) => a.number - b.number)
    .map(({ one }) => one)
}

function usedColumns(rows: Row[]): number[] {
  const used = new Set<number>()
  for (const { cells } of rows) cells.forEach((cell, index) => cell !== null && used.add(index))
  return [...used].sort((a, b) => a - b)
}

/** A header can have two rows, with "2030" above both "Units" and "Sales". The upper one tells repeated names apart. */
export function columnNames(used: number[], header: Row | undefined, above: Row[]): string[] {
  const upper = above.find(({ number }) => number + 1 === header?.number)
  const titles = used.map((index) => header?.cells[index] ?? null)
  const alike = Map.groupBy(titles, (title) => title)
  const groups = upper && filled(upper).length > 1 ? upper.cells : []
  let group: Cell = null
  return uniqueNames(
    used.map((index, at) => {
      const title = titles[at] ?? null
      group = groups[index] ?? group
      if (title === null) return String(groups[index] ?? columnLetters(index))
      return group !== null && alike.get(title)?.length !== 1 ? `${group} ${title}` : String(title)
    }),
  )
}

/** Code reads rows by column name, so a repeated one would hide a column. */
export function uniqueNames(names: string[], keyOf = (name: string): string => name): string[] {
  const seen = new Map<string, number>()
  return names.map((name) => {
    const times = (seen.get(keyOf(name)) ?? 0) + 1
    seen.set(keyOf(name), times)
    return times > 1 ? `${name} (${times})` : name
  })
}
