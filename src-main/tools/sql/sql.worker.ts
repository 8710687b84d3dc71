// Runs one query, in a process of its own: SQLite cannot be interrupted in a thread, but a process can be killed.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import Sqlite, { type Database, type Statement } from 'better-sqlite3'
import { MusterError, type Reply, toErrorShape } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Cell } from '../../documents/types.ts'
import { loadTable, quoted } from './load.ts'
import type { FromSql, QueryResult, ToSql } from './protocol.ts'

const COMMENTS = /^(?:\s|--[^\n]*|\/\*[^]*?\*\/)*/
const LONGEST_CELL = 2000

/** While SQLite holds the main thread, only another thread can notice that memory has run away or Muster has gone. */
const WATCHDOG = `
const { parent, bytes } = require('node:worker_threads').workerData
setInterval(() => {
  try {
    process.kill(parent, 0)
    if (process.memoryUsage.rss() < bytes) return
  } catch {}
  process.kill(process.pid, 'SIGKILL')
}, 100)`

const send = (message: FromSql): unknown => process.send?.(message)
const receive = async <Type extends ToSql['type']>(): Promise<Extract<ToSql, { type: Type }>> =>
  (await once(process, 'message'))[0]

const onlyReads = (): MusterError => new MusterError('invalid', 'Only one SELECT statement can be run.')

/** SQLite itself says which tables a query needs, one at a time. */
async function prepare(db: Database, sql: string, notes: string[]): Promise<Statement> {
  const loaded: string[] = []
  for (;;) {
    let problem: string
    try {
      return db.prepare(sql)
    } catch (error) {
      problem = (error as Error).message
    }
    const [, name] = /^no such table: ([^]*)/.exec(problem) ?? []
    if (name === undefined || loaded.includes(name)) {
      const columnsOf = (table: string): string =>
        `${table} has the columns ${db
          .prepare(`select * from ${quoted(table)}`)
          .columns()
          .map((column) => quoted(column.name))
          .join(', ')}.`
      throw new MusterError('invalid', [`The query is not valid: ${problem}.`, ...loaded.map(columnsOf)].join('\n'))
    }
    send({ type: 'wants', name })
    const { source } = await receive<'table'>()
    notes.push(...(await loadTable(db, name, source)).map((note) => `${name}: ${note}`))
    loaded.push(name)
  }
}

function toCell(value: unknown): Cell {
  if (typeof value === 'number') return Number(value.toPrecision(15))
  if (typeof value === 'string') return clip(value, LONGEST_CELL)
  return value === null ? null : '(bytes)'
}

async function query({ sql, mostChars }: Extract<ToSql, { type: 'query' }>): Promise<QueryResult> {
  // A pragma takes effect as it is prepared, so it must not get that far.
  if (!/^(?:select|with|values)\b/i.test(sql.replace(COMMENTS, ''))) throw onlyReads()
  const db = new Sqlite(':memory:')
  const notes: string[] = []
  const statement = await prepare(db, sql, notes)
  if (!statement.readonly) throw onlyReads()
  send({ type: 'running' })
  const result: QueryResult = { columns: statement.columns().map(({ name }) => name), rows: [], isCut: false, notes }
  let chars = 0
  for (const values of statement.raw().iterate() as Iterable<unknown[]>) {
    const row = values.map(toCell)
    chars += row.reduce<number>((sum, cell) => sum + String(cell).length + 3, 0)
    if (chars > mostChars && result.rows.length > 0) return { ...result, isCut: true }
    result.rows.push(row)
  }
  return result
}

const request = await receive<'query'>()
new Worker(WATCHDOG, { eval: true, workerData: { parent: process.ppid, bytes: request.megabytes * 2 ** 20 } }).unref()
const reply = await query(request).then(
  (value): Reply<QueryResult> => ({ ok: true, value }),
  (error: unknown): Reply<QueryResult> => ({
    ok: false,
    error: toErrorShape(
      error instanceof Sqlite.SqliteError ? new MusterError('invalid', `The query failed: ${error.message}.`) : error,
    ),
  }),
)
send({ type: 'ended', reply })
