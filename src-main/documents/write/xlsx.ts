import { calculate } from '../formulas/calculate.ts'
import type { Materials } from '../materials.ts'
import { splitCsv } from '../tables/delimited.ts'
import type { Cell, Written } from '../types.ts'
import { compose, type Composed } from './compose.ts'
import { hasMarkdownTable } from './markdown/blocks.ts'
import { putProperties } from './office/package.ts'
import { bindCells, createBinder, declare } from './sheets/bind.ts'
import { finishSheets, formulasOf, takeResults, toCalculate } from './sheets/build.ts'
import { readFence } from './sheets/draft/layout.ts'
import { plainSheet, sheetName, sheetsOf, textEntry, valueEntry } from './sheets/draft/sheets.ts'
import { openStyles } from './sheets/file/styles.ts'
import { emptyWorkbook, stylesPath } from './sheets/file/workbook.ts'
import type { Sheet } from './sheets/types.ts'

/** Takes Markdown, or CSV, in which nothing is a formula. */
export async function writeXlsx(text: string, _name: string, materials: Materials): Promise<Written> {
  const isMarkdown = hasMarkdownTable(text) || /^```kpi/m.test(text)
  const composed = await compose(isMarkdown ? text : '', materials, readFence)
  if (isMarkdown) return build(sheetsOf(composed, new Set()), composed)
  return build(
    [
      plainSheet(
        'Sheet',
        splitCsv(text.trimEnd()).rows.map((row) => row.map(textEntry)),
      ),
    ],
    composed,
  )
}

/** A sheet for each list of rows, the first of which is its header. Text always stays text. */
export async function writeRows(tables: { name: string; rows: Cell[][] }[], materials: Materials): Promise<Written> {
  const taken = new Set<string>()
  const sheets = tables.map(({ name, rows }) =>
    plainSheet(
      sheetName(name, taken),
      rows.map((row) => row.map(valueEntry)),
    ),
  )
  return build(sheets, await compose('', materials))
}

async function build(given: Sheet[], { theme, meta, title, remarks }: Composed): Promise<Written> {
  const sheets = given.length > 0 ? given : [plainSheet('Sheet', [])]
  const binder = createBinder({ sheets: [], names: new Map(), regions: [] })
  const names = declare(sheets, binder)
  for (const sheet of sheets) bindCells(sheet, binder)
  binder.finish()
  if (sheets.some((sheet) => formulasOf(sheet).length > 0))
    takeResults(sheets, await calculate({ sheets: sheets.map(toCalculate), names: binder.names }), binder)
  const file = emptyWorkbook(theme)
  const styles = openStyles(file.text(stylesPath(file)))
  const report = finishSheets(sheets, names, { file, styles, binder, theme, footer: meta.footer ?? meta.title ?? '' })
  file.put(stylesPath(file), { markup: styles.write() })
  putProperties(file, { title: meta.title ?? (title && (sheets[0]?.name ?? '')), author: meta.author })
  return { ...report, bytes: file.zip(), remarks: [...remarks, ...report.remarks] }
}
