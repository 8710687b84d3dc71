import { unzipSync, zipSync } from 'fflate'
import writeWorkbook, { type CellObject, type Sheet } from 'write-excel-file/node'
import { textWidth } from '../../contract/chart.ts'
import { type Column, readColumns } from '../tables/columns.ts'
import { splitCsv } from '../tables/delimited.ts'
import { readNumber } from '../tables/numbers.ts'
import { themeOf } from './look.ts'
import { cellText, everyBlock, hasMarkdownTable, plainText } from './markdown/blocks.ts'
import { outline } from './markdown/outline.ts'

const WIDEST = 60

interface NamedRows {
  name: string
  rows: string[][]
}

/** Takes Markdown tables or CSV. Text never becomes a formula. */
export async function writeXlsx(text: string): Promise<Uint8Array> {
  const tables = hasMarkdownTable(text) ? tablesOf(text) : [{ name: '', rows: splitCsv(text.trimEnd()).rows }]
  const taken = new Set<string>()
  const sheets = tables.map(({ name, rows }) => ({ sheet: sheetName(name, taken), ...toSheet(rows) }))
  // The library's archive has flags that disagree with each other, which the window's viewer refuses.
  return zipSync(unzipSync(await writeWorkbook(sheets, { fontFamily: 'Arial', fontSize: 10 }).toBuffer()))
}

/** Each table under the heading above it, each chart's figures, and then the prose. */
function tablesOf(markdown: string): NamedRows[] {
  const { blocks, notes } = outline(markdown)
  const tables: NamedRows[] = []
  const prose: string[] = []
  let heading = ''
  for (const block of everyBlock(blocks)) {
    if (block.kind === 'heading') heading = plainText(block.spans)
    if (block.kind === 'paragraph') prose.push(cellText(block.spans))
    if (block.kind === 'code') prose.push(block.text)
    if (block.kind === 'table') tables.push({ name: heading, rows: block.rows.map((row) => row.map(cellText)) })
    if (block.kind === 'chart') {
      const { title, unit, labels, series } = block.chart
      const rows = labels.map((label, index) => [label, ...series.map(({ values }) => String(values[index] ?? ''))])
      tables.push({ name: title, rows: [[unit, ...series.map(({ name }) => name || 'Value')], ...rows] })
    }
  }
  prose.push(...notes.map(cellText))
  const remarks = { name: 'Notes', rows: [['Notes'], ...prose.map((text) => [text])] }
  return prose.length > 0 || tables.length === 0 ? [...tables, remarks] : tables
}

function toSheet(rows: string[][]): Sheet<never> {
  const [header = [], ...body] = rows
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0)
  const columns = readColumns(
    Array.from({ length: width }, (_, index) => body.map((row) => row[index]?.trim() || null)),
    '.',
  )
  const titles = columns.map(({ values }, index): CellObject => ({
    value: header[index] ?? '',
    fontWeight: 'bold',
    backgroundColor: themeOf({}).tint,
    bottomBorderStyle: 'thin',
    align: values.some((value) => typeof value === 'number') ? 'right' : 'left',
  }))
  return {
    data: [
      titles,
      ...body.map((cells, row) => columns.map((column, index) => toCell(column, row, cells[index] ?? ''))),
    ],
    columns: columns.map(({ shown }, index) => ({
      width: Math.min(
        WIDEST,
        4 + shown.reduce((most, text) => Math.max(most, textWidth(text)), textWidth(header[index] ?? '')),
      ),
    })),
    stickyRowsCount: 1,
  }
}

function toCell({ values, shown }: Column, row: number, typed: string): CellObject | null {
  const value = values[row] ?? null
  if (value === null) return null
  const written = shown[row] ?? ''
  if (typeof value === 'number') {
    // The cell's own, since a column of key figures holds amounts beside percentages.
    const unit = readNumber(written, '.')?.unit
    const decimals = /\.\d+/.exec(written)?.[0].replaceAll(/\d/g, '0') ?? ''
    if (unit === '%') return { value, format: `0${decimals}%` }
    if (unit) return { value, format: unit.length === 1 ? `"${unit}"#,##0${decimals}` : `#,##0${decimals} "${unit}"` }
    // A whole number written without separators may be a year or a code.
    return /[.,]/.test(typed) && !written.includes('e') ? { value, format: `#,##0${decimals}` } : { value }
  }
  const date = /^(?:19|2\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?$/.exec(written)
  const moment = date && new Date(`${written.slice(0, 10)}T${written.slice(11) || '00:00:00'}Z`)
  if (moment?.toJSON()?.startsWith(written.slice(0, 10))) {
    return { value: moment, format: date?.[1] ? 'yyyy-mm-dd hh:mm' : 'yyyy-mm-dd', align: 'left' }
  }
  return { value: written, type: String, wrap: written.length > WIDEST || written.includes('\n') }
}

/** Excel wants at most 31 characters, none of a few signs, and no two names alike in any letter case. */
function sheetName(heading: string, taken: Set<string>): string {
  const base = heading.replaceAll(/[\s\\/?*[\]:']+/g, ' ').trim() || 'Sheet'
  let name = base.slice(0, 31).trim()
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base.slice(0, 26).trim()} ${count}`
  taken.add(name.toLowerCase())
  return name
}
