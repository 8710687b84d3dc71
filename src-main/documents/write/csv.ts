import Papa from 'papaparse'
import { MusterError } from '../../contract/errors.ts'
import { extensionOf } from '../formats.ts'
import { splitCsv } from '../tables/delimited.ts'
import { cellText, hasMarkdownTable } from './markdown/blocks.ts'
import { outline } from './markdown/outline.ts'

/** What a spreadsheet program would run. A signed number, a phone number or a lone dash calls nothing. */
const FORMULA = /^\s*(?:[=@]|[-+](?![\d\s.,'%\p{Sc}]*(?:e[-+]?\d+)?$))/iu

/** Takes CSV, which is kept as written unless it holds a formula, or one Markdown table. */
export function writeCsv(text: string, name: string): Uint8Array {
  const table = hasMarkdownTable(text) ? onlyTable(text, name) : undefined
  const { rows, delimiter } = table
    ? { rows: table, delimiter: extensionOf(name) === '.tsv' ? '\t' : ',' }
    : splitCsv(text)
  if (!table && !rows.some((row) => row.some((cell) => FORMULA.test(cell)))) return Buffer.from(text)
  const safe = rows.map((row) => row.map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)))
  return Buffer.from(Papa.unparse(safe, { delimiter, newline: '\n' }).replace(/\n?$/, '\n'))
}

function onlyTable(markdown: string, name: string): string[][] | undefined {
  const [table, another] = outline(markdown).blocks.filter((block) => block.kind === 'table')
  if (another)
    throw new MusterError('invalid', `${name} can hold only one table.`, 'Write one file per table, or an .xlsx file.')
  return table?.rows.map((row) => row.map(cellText))
}
