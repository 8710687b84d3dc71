// A file's tables as one JSON array with a table on each line, so that one can be taken out without parsing the rest.
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { share, type SharedText } from '../shared-text.ts'
import type { Table } from '../types.ts'

export interface PackedTable {
  name: string
  /** A view of the shared memory, which crosses threads without a copy. */
  json: Uint8Array
}

const indexes = new WeakMap<SharedText, PackedTable[]>()

export function packTables(tables: Table[]): SharedText {
  return share(`[${tables.map(({ name, ...rest }) => `\n${JSON.stringify({ name, ...rest })}`).join(',')}]\n`)
}

export function tablesIn(packed: SharedText): PackedTable[] {
  const known = indexes.get(packed)
  if (known) return known
  const bytes = Buffer.from(packed)
  const tables: PackedTable[] = []
  for (let start = bytes.indexOf('\n') + 1; start < bytes.length;) {
    const end = bytes.indexOf('\n', start)
    // Each line ends with a comma or with the array's bracket.
    const json = bytes.subarray(start, end - 1)
    const { name } = JSON.parse(`${json.toString('utf8', 0, json.indexOf('","columns":'))}"}`) as Table
    tables.push({ name, json })
    start = end + 1
  }
  indexes.set(packed, tables)
  return tables
}

/** The table with this name, in any letter case, or else at this place, counted from 0. */
export function findTable(tables: PackedTable[], path: string, sheet: string): PackedTable {
  const found = tables.find(({ name }) => name.toLowerCase() === sheet.toLowerCase()) ?? tables[Number(sheet)]
  if (found) return found
  const names = clip(tables.map(({ name }) => name).join(', '), 1000)
  throw new MusterError(
    'not_found',
    tables.length > 0 ? `${path} has no such sheet. It has: ${names}` : `${path} holds no table.`,
  )
}
