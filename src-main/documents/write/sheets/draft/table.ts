import { MusterError } from '../../../../contract/errors.ts'
import { count } from '../../../../contract/format.ts'
import { indexTexts } from '../../../formulas/fields.ts'
import { type Area, areaAt, type Place } from '../../../formulas/syntax.ts'
import { mayBeTotal } from '../../../tables/layout.ts'
import { type Align, cellText, type Inline, plainText } from '../../markdown/blocks.ts'
import type { Role, Scope, SheetCell, SheetTable } from '../types.ts'
import { NO_SETTINGS, type Settings } from './settings.ts'
import { isPercentFormat, readValue, type Typed, valueReaders } from './values.ts'

const MOST_SPARE_CELLS = 200_000

/** A cell before it has a place. */
export interface Entry {
  spans: Inline[]
  settings: Settings
  /** Its value, where that is not to be read from its text. */
  typed?: Typed
}

export interface TableDraft {
  /** The first is the header. All are equally long. */
  rows: Entry[][]
  aligns: Align[]
  names: string[]
  settings: Settings
}

const EMPTY: Entry = { spans: [], settings: NO_SETTINGS }

/** Only a code span can be a formula, so that no text from a source ever runs. */
function formulaIn({ spans }: Entry): string | undefined {
  const [first, second] = spans.filter(({ text }) => text.trim())
  return first?.code && !second && /^=[^=]/.test(first.text) ? first.text.slice(1) : undefined
}

const textOf = ({ spans }: Entry): string => cellText(spans).trim()

export function placeCell(
  entry: Entry,
  place: Place,
  role: Role,
  read: (text: string) => Typed = readValue,
  settings = entry.settings,
): SheetCell {
  const text = formulaIn(entry)
  const { value, format } = text ? { value: null, format: undefined } : (entry.typed ?? read(textOf(entry)))
  // A rate among amounts keeps its sign.
  const shared = isPercentFormat(format) && !isPercentFormat(settings.format) ? undefined : settings.format
  const source = text ? { ...place, text } : undefined
  return {
    row: place.row,
    column: place.column,
    role,
    value,
    spans: entry.spans,
    settings,
    source,
    format: entry.settings.format ?? shared ?? format,
  }
}

export const asText = (text: string): Typed => ({ value: text || null })

export function placeTable(
  { rows: [header = [], ...given], aligns, names, settings }: TableDraft,
  sheet: string,
  at: Place,
): SheetTable {
  const [body, roles] = withSpareRows(given, header.length, settings)
  const hasHeader = header.some(({ spans }) => spans.length > 0)
  const top = at.row + Number(hasHeader)
  const whole = {
    top: at.row,
    left: at.column,
    bottom: Math.max(at.row, top + body.length - 1),
    right: at.column + header.length - 1,
  }
  const bodyRows = roles.findLastIndex((role) => role !== 'total') + 1 || roles.length
  const area: Area = { ...whole, top, bottom: Math.max(top, top + bodyRows - 1) }
  const readers = valueReaders(
    header.map((_, index) => body.map((row) => (row[index]?.typed ? '' : textOf(row[index] ?? EMPTY)))),
  )
  const scopes: Scope[] = [{ area, settings: { ...settings, name: undefined } }]
  for (const [index, entry] of header.entries())
    scopes.push({ area: { ...area, left: at.column + index, right: at.column + index }, settings: entry.settings })

  const rows = body.map((entries, offset) => {
    const [row, role] = [top + offset, roles[offset] ?? 'body']
    const ofRow = entries[0]?.settings.row ? entries[0].settings : undefined
    if (ofRow) scopes.push({ area: { ...area, top: row, bottom: row, left: at.column + 1 }, settings: ofRow })
    return entries.map((entry, index) => {
      const place = { row, column: at.column + index }
      if (ofRow && index === 0) return placeCell({ ...entry, settings: NO_SETTINGS }, place, role, readers[0])
      if (entry.settings !== NO_SETTINGS) scopes.push({ area: areaAt(place), settings: entry.settings })
      const { format, input, options } = header[index]?.settings ?? NO_SETTINGS
      const ofColumn = role === 'body' ? { format, input: input ?? options } : { format }
      return placeCell(entry, place, role, readers[index], {
        ...ofColumn,
        ...ofRow,
        fill: undefined,
        ...entry.settings,
      })
    })
  })
  fillFormulas(rows)
  // Formulas may calculate with a year or a rate in a header.
  const readTitle = rows.some((cells) => cells.some(({ source }) => source)) ? readValue : asText
  const titles = header.map(({ spans, settings: { width, format } }, index) => {
    const cell = placeCell(
      { spans, settings: { width } },
      { row: at.row, column: at.column + index },
      'header',
      readTitle,
    )
    return cell.source ? { ...cell, format } : cell
  })
  const table: SheetTable = {
    sheet,
    names,
    whole,
    body: area,
    headers: indexTexts(
      header.map(({ spans }) => plainText(spans)),
      at.column,
    ),
    labels: indexTexts(
      rows.map(([first]) => plainText(first?.spans ?? [])),
      top,
    ),
    subtotals: roles.slice(0, bodyRows).flatMap((role, offset) => (role === 'total' ? top + offset : [])),
    rows: hasHeader ? [titles, ...rows] : rows,
    aligns,
    settings,
    scopes,
  }
  for (const cells of table.rows) for (const cell of cells) cell.table = table
  return table
}

/** A row whose label is bold is a total, or heads a section if it holds nothing else. */
function rolesOf(rows: Entry[][]): Role[] {
  const filled = rows.map((entries) => entries.filter(({ spans }) => spans.length > 0))
  const isBold = filled.map(([first]) => !!first?.spans.every(({ bold, note }) => bold ?? note))
  const allAreBold = isBold.every(Boolean)
  return filled.map(([first, ...others], index) => {
    const isSum = index === rows.length - 1 && first && others.some(formulaIn) && mayBeTotal({ cells: [textOf(first)] })
    if (isSum) return 'total'
    return !isBold[index] || allAreBold ? 'body' : others.length > 0 ? 'total' : 'section'
  })
}

/** `rows=` makes up the number with empty rows, above the totals. */
function withSpareRows(rows: Entry[][], width: number, settings: Settings): [Entry[][], Role[]] {
  const roles = rolesOf(rows)
  const end = roles.includes('total') ? roles.indexOf('total') : rows.length
  const length = Math.max(0, (Number.parseInt(settings.rows ?? '') || 0) - end)
  const spare = Array<Entry>(width).fill(EMPTY)
  if (length * spare.length > MOST_SPARE_CELLS)
    throw new MusterError(
      'limit',
      `rows=${settings.rows} would add more than ${count(MOST_SPARE_CELLS, 'cell')}.`,
      'Ask for fewer rows.',
    )
  const insert = <Item>(items: Item[], item: Item): Item[] =>
    items.slice(0, end).concat(Array<Item>(length).fill(item), items.slice(end))
  return [insert(rows, spare), insert(roles, 'body')]
}

/** A formula fills the empty cells below it, or to its right, up to the first that holds something. */
function fillFormulas(rows: SheetCell[][]): void {
  for (const [row, cells] of rows.entries()) {
    for (const [column, { source, settings, format }] of cells.entries()) {
      if (!source || !settings.fill) continue
      const isAcross = settings.fill === 'right'
      for (let step = 1; ; step++) {
        const next = isAcross ? cells[column + step] : rows[row + step]?.[column]
        if (!next || next.source || next.value !== null) break
        if (isAcross || next.role === 'body') Object.assign(next, { source, format: format ?? next.format })
      }
    }
  }
}
