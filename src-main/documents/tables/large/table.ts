// Reads a CSV file of any size by the rules of `readCsv`: one pass decides how, and a second gives the rows.
import { MusterError } from '../../../contract/errors.ts'
import { strayQuoteCaution, swallowsRows, toCells, usualMark } from '../../read/csv.ts'
import type { Cell, Table } from '../../types.ts'
import { columnLetters } from '../cells.ts'
import { type Column, readColumns, withNarrowDigits } from '../columns.ts'
import { findLayout, isRepeatOf, type Layout, mayBeTotal, type Row } from '../layout.ts'
import {
  asideNote,
  doubtsAbout,
  furtherTablesNotes,
  isFormulaError,
  isLongerThan,
  shiftedNote,
  totalsNote,
  unitNotes,
} from '../notes.ts'
import { columnNames } from '../sheets.ts'
import { findTables, keepColumns } from '../side-tables.ts'
import { findStacked } from '../stacked-tables.ts'
import { batchesOf, type CsvFile } from './rows.ts'
import { ColumnSample } from './sample.ts'

/** Titles, the header, totals and remarks are looked for in these many rows at each end. */
const ENDS = { head: 300, tail: 30 }
/** The notes name no more totals than this, and no more repeated headers. */
const ROWS_NAMED = 40

export interface StreamedTable extends Pick<Table, 'columns' | 'notes'> {
  /** For each column, values that show what it holds. */
  samples: Cell[][]
  /** The notes are complete once these have been read. */
  rows: Iterable<Cell[]>
}

interface Survey extends Layout {
  used: number[]
  columns: Column[]
  cautions: string[]
  /** Columns from this one on belong to another table. */
  width: number
}

type WrittenRow = Row & { delimiter: string; written: string[] }

/** `table` names one of several tables that stand below each other, as "(from row 12)" does. */
export function streamCsv(csv: CsvFile, table?: string): StreamedTable {
  const found = surveyTable(csv, table)
  const names = columnNames(found.used, found.header, found.above)
  const notes: string[] = []
  const samples = found.columns.map(({ values }) => values)
  return { columns: names, notes, samples, rows: bodyOf(csv, found, names, notes) }
}

function* rowsOf(csv: CsvFile, { from = 0, to = Infinity } = {}): Generator<WrittenRow> {
  for (const { rows, first, delimiter } of batchesOf(csv)) {
    for (const [at, written] of rows.entries()) {
      if (first + at > to) return
      if (first + at <= from) continue
      const cells = toCells(written)
      if (cells.some((cell) => cell !== null)) yield { number: first + at, cells, delimiter, written }
    }
  }
}

/** One pass serves a file with a single table. A table among others is surveyed again, alone. */
function surveyTable(csv: CsvFile, name: string | undefined): Survey {
  const whole = startSurvey(csv)
  let stacked = findStacked(rowsOf(csv).map(whole.add))
  let found = whole.finish()
  const { width } = found
  if (width < Infinity) stacked = findStacked(rowsOf(csv).map((row) => ({ ...row, cells: row.cells.slice(0, width) })))
  const further = stacked.tables.slice(1).map(({ from }) => `(from row ${from + 1})`)
  const at = name === undefined ? 0 : further.indexOf(name) + 1
  if (name !== undefined && at === 0) {
    const next = ['Name the file alone for its main table.', ...furtherTablesNotes(further)].join(' ')
    throw new MusterError('not_found', `${csv.name} has no table "${name}" that can be read.`, next)
  }
  if (further.length > 0) {
    const alone = startSurvey(csv, width)
    rowsOf(csv, stacked.tables[at]).forEach(alone.add)
    found = alone.finish()
  }
  if (at === 0) found.cautions.push(...stacked.cautions, ...furtherTablesNotes(further))
  return found
}

function startSurvey(csv: CsvFile, widest = Infinity): { add: (row: WrittenRow) => Row; finish: () => Survey } {
  const [head, tail]: [Row[], Row[]] = [[], []]
  const samples: ColumnSample[] = []
  function sample(row: Row | undefined): void {
    row?.cells.forEach((cell, index) => typeof cell === 'string' && (samples[index] ??= new ColumnSample()).add(cell))
  }
  let [delimiter, joined] = [',', 0]
  let repeatsHeader: ((row: Row) => boolean) | undefined
  function add(row: WrittenRow): Row {
    ;({ delimiter } = row)
    if (!joined && swallowsRows(row.written, delimiter)) joined = row.number
    if (head.length < ENDS.head) head.push(row)
    else if (tail.push(row) > ENDS.tail) {
      const middle = tail.shift()
      repeatsHeader ??= isRepeatOf(layoutOf(head, [], widest).layout.header)
      if (middle && !repeatsHeader(middle)) sample(middle)
    }
    return row
  }

  function finish(): Survey {
    const { layout, width } = layoutOf(head, tail, widest)
    layout.body.forEach(sample)
    layout.header?.cells.forEach((cell, index) => cell !== null && (samples[index] ??= new ColumnSample()))
    const used = samples.flatMap((_, index) => (index < width ? index : []))
    if (used.length === 0) throw new MusterError('not_found', `${csv.name} holds no table.`)
    const columns = readColumns(
      used.map((index) => samples[index]?.cells ?? []),
      usualMark(delimiter),
    )
    const cautions = [
      ...(joined ? [strayQuoteCaution(joined)] : []),
      ...(width < Infinity
        ? [`Another table stands beside this one, from column ${columnLetters(width)}. It was left out.`]
        : []),
    ]
    return { ...layout, used, columns, cautions, width }
  }
  return { add, finish }
}

/** The layout of the file's two ends, put together without the rows between them. */
function layoutOf(head: Row[], tail: Row[], widest: number): { layout: Layout; width: number } {
  const headEnd = head.at(-1)?.number ?? 0
  const skipped = (tail[0]?.number ?? 0) - headEnd - 1
  const grid: Cell[][] = []
  for (const { number, cells } of [...head, ...tail]) grid[number - 1 - (number > headEnd ? skipped : 0)] = cells
  const width = Math.min(widest, findTables(grid)[0]?.[1] ?? Infinity)
  const { above, header, body, below } = findLayout(keepColumns(grid, [0, width]))
  const renumber = (row: Row): Row => (row.number > headEnd ? { ...row, number: row.number + skipped } : row)
  return { layout: { above, header, body: body.map(renumber), below: below.map(renumber) }, width }
}

function* bodyOf(csv: CsvFile, found: Survey, names: string[], notes: string[]): Generator<Cell[]> {
  const { above, header, body, used, columns, cautions, width } = found
  const [from = Infinity, to = 0] = [body[0]?.number, body.at(-1)?.number]
  const below = found.below.filter(({ number }) => number < from || number > to)
  const repeatsHeader = isRepeatOf(header)
  let repeats = 0
  const isTooLong = isLongerThan(width < Infinity ? undefined : header)
  const tallies = used.map(() => ({ sum: 0, texts: 0, errors: 0 }))
  const totals: number[] = []
  let shifted: Row | undefined
  let allLabelled = true
  for (const row of rowsOf(csv, { from: from - 1, to })) {
    if (repeatsHeader(row)) {
      if (++repeats <= ROWS_NAMED) below.push({ ...row, cells: row.cells.slice(0, width) })
      continue
    }
    const values = used.map((index, at) => {
      const [cell = null, read] = [row.cells[index], columns[at]?.read]
      return read ? read(withNarrowDigits(cell)) : cell
    })
    if (values.every((value) => value === null)) continue
    // The ends of the file cannot show that an unlabelled last row is the sum of all the others.
    const isSum = (value: Cell, at: number): boolean =>
      value === null ||
      (typeof value === 'number' && Math.abs(value - (tallies[at]?.sum ?? 0)) < 0.005 + Math.abs(value) * 1e-11)
    if (row.number === to && allLabelled && values[0] === null && values.every(isSum)) {
      below.push(row)
      continue
    }
    allLabelled &&= values[0] !== null
    tallies.forEach((tally, at) => {
      const value = values[at]
      if (typeof value === 'number') tally.sum += value
      if (typeof value !== 'string') return
      tally.texts++
      if (isFormulaError(value)) tally.errors++
    })
    if (!shifted && isTooLong(row)) shifted = row
    if (totals.length < ROWS_NAMED && mayBeTotal({ cells: values })) totals.push(row.number)
    yield values
  }
  notes.push(
    ...[...above, ...below.sort((a, b) => a.number - b.number)].map(asideNote),
    ...(repeats > ROWS_NAMED ? [`In all, ${repeats} rows repeat the header. None of them is counted as data.`] : []),
    ...columns.flatMap((column, at) => unitNotes(names[at] ?? '', column)),
    ...columns.flatMap((column, at) => doubtsAbout(names[at] ?? '', column, tallies[at])),
    ...(shifted ? [shiftedNote(shifted)] : []),
    ...(totals.length > 0 ? [totalsNote(totals)] : []),
    ...cautions,
  )
}
