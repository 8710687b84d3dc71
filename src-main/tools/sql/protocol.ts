import type { Reply } from '../../contract/errors.ts'
import type { Cell } from '../../documents/types.ts'

/** Where the rows of a table come from. `notes` are shown with the table's own. */
export type Source =
  /** A `Table` as JSON. */
  | { json: Uint8Array; notes: string[] }
  /** A large CSV file, and the database that keeps its rows for later queries. */
  | { file: string; table: string | undefined; kept: string }

export type ToSql =
  | { type: 'query'; sql: string; mostChars: number; megabytes: number }
  | { type: 'table'; source: Source }

export interface QueryResult {
  columns: string[]
  rows: Cell[][]
  /** The query has more rows than fit. */
  isCut: boolean
  /** What the tables' readers noted, each after its table's name. */
  notes: string[]
}

export type FromSql =
  | { type: 'wants'; name: string }
  | { type: 'running' }
  | { type: 'ended'; reply: Reply<QueryResult> }
