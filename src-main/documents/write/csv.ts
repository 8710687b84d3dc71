import Papa from 'papaparse'
import { MusterError } from '../../contract/errors.ts'
import { extensionOf } from '../formats.ts'
import { guardFormulas } from './csv-guard.ts'
import { cellText, hasMarkdownTable } from './markdown/blocks.ts'
import { outline } from './markdown/outline.ts'

/** Takes CSV, which is kept as written but for its formulas, or one Markdown table. */
export function writeCsv(text: string, name: string): Uint8Array {
  const table = hasMarkdownTable(text) ? onlyTable(text, name) : undefined
  const delimiter = extensionOf(name) === '.tsv' ? '\t' : ','
  return Buffer.from(guardFormulas(table ? `${Papa.unparse(table, { delimiter, newline: '\n' })}\n` : text))
}

function onlyTable(markdown: string, name: string): string[][] | undefined {
  const [table, another] = outline(markdown).blocks.filter((block) => block.kind === 'table')
  if (another)
    throw new MusterError('invalid', `${name} can hold only one table.`, 'Write one file per table, or an .xlsx file.')
  return table?.rows.map((row) => row.map(cellText))
}
