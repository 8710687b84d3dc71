import { addressOf } from '../../../formulas/syntax.ts'
import { checkCells } from '../../../limits.ts'
import type { Cell } from '../../../types.ts'
import { type Block, type Inline, type Outline, plainText } from '../../markdown/blocks.ts'
import { cellsOf, type Sheet } from '../types.ts'
import { isProse, layOut } from './layout.ts'
import { NO_SETTINGS, splitSettings } from './settings.ts'
import { type Entry, placeTable } from './table.ts'
import { readValue, type Typed } from './values.ts'

/** Each `#` or `##` heading starts a sheet. `taken` holds the names in use, in lower case. */
export function sheetsOf({ blocks, notes, remarks }: Outline, taken: Set<string>): Sheet[] {
  const level = blocks.reduce((least, block) => (block.kind === 'heading' ? Math.min(least, block.level) : least), 6)
  const sections: { heading: Inline[]; blocks: Block[] }[] = [{ heading: [], blocks: [] }]
  for (const block of blocks) {
    if (block.kind === 'heading' && block.level <= Math.max(level, 2))
      sections.push({ heading: block.spans, blocks: [] })
    else sections.at(-1)?.blocks.push(block)
  }
  const filled = sections.filter((section) => section.blocks.length > 0)
  // The words that introduce a document would take the place of its first table.
  const [first] = filled
  const introduces = first && filled.length > 1 && isProse(first.blocks) && first.blocks[0]?.kind !== 'heading'
  const sheets = (introduces ? [...filled.slice(1), first] : filled).map((section) => {
    const { spans } = splitSettings(section.heading)
    const isWords = isProse(section.blocks)
    const name = sheetName(
      isWords && (spans.length === 0 || (introduces && section === first && plainText(spans).length > 31))
        ? 'Notes'
        : plainText(spans),
      taken,
    )
    const title: Block[] =
      isWords && spans.length > 0 && section.blocks[0]?.kind !== 'heading' ? [{ kind: 'heading', level: 3, spans }] : []
    return layOut(name, section.heading, [...title, ...section.blocks], remarks)
  })
  return notes.length > 0 ? [...sheets, sourcesOf(sheets, notes, taken)] : sheets
}

/** A mark would turn a figure into text, so each footnote names the cells that cite it. */
function sourcesOf(sheets: Sheet[], notes: Inline[][], taken: Set<string>): Sheet {
  const citing = notes.map((): string[] => [])
  for (const sheet of sheets)
    for (const cell of cellsOf(sheet))
      for (const { note } of cell.spans) if (note) citing[note - 1]?.push(`${sheet.name}!${addressOf(cell)}`)
  const rows = notes.map((spans, index) =>
    [[{ text: citing[index]?.join(', ') ?? '' }], spans].map((one) => ({ spans: one, settings: NO_SETTINGS })),
  )
  return plainSheet(sheetName('Sources', taken), [['Cell', 'Source'].map(textEntry), ...rows])
}

/** Text whose numbers and dates are read, as in a CSV file. */
export const textEntry = (text: string): Entry => ({ spans: text ? [{ text }] : [], settings: NO_SETTINGS })

/** A value that stays what it is. Only a date, which has no other form in JSON, is read from its text. */
export function valueEntry(value: Cell): Entry {
  const isDate = typeof value === 'string' && /^\d{4}-\d\d-\d\d(?:[ T][\d:]+)?$/.test(value)
  const typed: Typed = isDate
    ? readValue(value)
    : { value: value === '' || (typeof value === 'number' && !Number.isFinite(value)) ? null : value }
  return { ...textEntry(String(value ?? '')), typed }
}

/** A sheet with one table, whose first row is the header. */
export function plainSheet(name: string, rows: Entry[][]): Sheet {
  const length = rows.reduce((most, row) => Math.max(most, row.length), 1)
  checkCells(length * rows.length)
  const padded = rows.map((row) => Array.from({ length }, (_, index) => row[index] ?? textEntry('')))
  const table = placeTable({ rows: padded, aligns: [], names: [name], settings: NO_SETTINGS }, name, {
    row: 0,
    column: 0,
  })
  return {
    name,
    settings: NO_SETTINGS,
    pieces: table.rows.length > 0 ? [{ kind: 'table', area: table.whole, table }] : [],
  }
}

/** Excel wants at most 31 characters, none of a few signs, and no two names alike in any letter case. */
export function sheetName(heading: string, taken: Set<string>): string {
  const base = heading.replaceAll(/[\s\\/?*[\]:']+/g, ' ').trim() || 'Sheet'
  let name = base.slice(0, 31).toWellFormed().trim()
  // Excel keeps the name History for itself.
  for (let count = 2; taken.has(name.toLowerCase()) || /^history$/i.test(name); count++)
    name = `${base.slice(0, 26).trim()} ${count}`
  taken.add(name.toLowerCase())
  return name
}
