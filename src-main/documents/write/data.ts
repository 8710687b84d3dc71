// Files from what a script hands over: rows, or the bytes that a library made.
import Papa from 'papaparse'
import { MusterError } from '../../contract/errors.ts'
import { reviseBytes } from '../edit/revise.ts'
import { extensionOf, factsOf, formatOf } from '../formats.ts'
import type { Materials } from '../materials.ts'
import { explainFailure, readBytes } from '../read/read.ts'
import { decodeText } from '../read/text.ts'
import type { Cell, FileData, Written } from '../types.ts'
import { guardFormulas } from './csv-guard.ts'
import { mendOffice } from './office/mend.ts'

export async function writeData(data: FileData, name: string, materials: Materials): Promise<Written> {
  if ('tablesJson' in data) return writeTables(JSON.parse(data.tablesJson), name, materials)
  const bytes = Buffer.from(data.bytes.buffer, data.bytes.byteOffset, data.bytes.length)
  const format = formatOf(name)
  const { binary, writer, kind } = factsOf(format)
  if (format === 'csv') return { bytes: Buffer.from(guardFormulas(decodeText(bytes, name))), remarks: [] }
  if (!binary || kind === 'picture' || kind === 'archive') return { bytes, remarks: [] }
  if (!writer)
    throw new MusterError(
      'invalid',
      `Muster cannot write ${extensionOf(name)} files.`,
      'Write .docx, .pptx, .xlsx or .pdf.',
    )
  await readBytes(bytes, name, format)
  if (format === 'pdf') return { bytes, remarks: [] }
  const mended = await explainFailure(name, bytes, async () => mendOffice(bytes, name))
  // The libraries store formulas without their values, and revising a workbook calculates them.
  return format === 'xlsx' ? reviseBytes(Buffer.from(mended), name, {}, materials) : { bytes: mended, remarks: [] }
}

async function writeTables(
  tables: { name: string; rows: Cell[][] }[],
  name: string,
  materials: Materials,
): Promise<Written> {
  const [table, another] = tables
  if (formatOf(name) === 'xlsx') return (await import('./xlsx.ts')).writeRows(tables, materials)
  if (formatOf(name) !== 'csv' || !table || another)
    throw new MusterError(
      'invalid',
      `${name} cannot hold these rows.`,
      'Write one table as .csv or .tsv, and any number as .xlsx.',
    )
  const delimiter = extensionOf(name) === '.tsv' ? '\t' : ','
  return {
    bytes: Buffer.from(guardFormulas(`${Papa.unparse(table.rows, { delimiter, newline: '\n' })}\n`)),
    remarks: [],
  }
}
