import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import Sqlite, { type Database, type Statement } from 'better-sqlite3'
import { MusterError } from '../../contract/errors.ts'
import type { StreamedTable } from '../../documents/tables/large/table.ts'
import { uniqueNames } from '../../documents/tables/sheets.ts'
import type { Cell, Table } from '../../documents/types.ts'
import type { Source } from './protocol.ts'

/** SQLite attaches no more databases. */
const MOST_ATTACHED = 10
/** Running a statement costs more than binding a row, so each inserts about this many cells. */
const CELLS_AT_ONCE = 500

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** Makes the table `name` known to `db`, and gives the notes on it. */
export async function loadTable(db: Database, name: string, source: Source): Promise<string[]> {
  if ('json' in source) {
    const table = JSON.parse(new TextDecoder().decode(source.json)) as Table
    const samples = table.columns.map((_, at) => table.rows.map((row) => row[at] ?? null))
    return [...source.notes, ...fill(db, name, { ...table, samples })]
  }
  if (!existsSync(source.kept)) await keep(source, name)
  // The last place is lent to one further file after another, whose rows are copied.
  const attached = (db.pragma('database_list') as { name: string }[]).filter((one) =>
    one.name.startsWith('kept'),
  ).length
  const [schema, isLent] = [`kept${attached}`, attached === MOST_ATTACHED - 1]
  db.prepare(`attach ? as ${schema}`).run(source.kept)
  db.exec(`create temp ${isLent ? 'table' : 'view'} ${quoted(name)} as select * from ${schema}.data`)
  const notes = db.prepare(`select note from ${schema}.notes`).pluck().all() as string[]
  if (isLent) db.exec(`detach ${schema}`)
  return notes
}

/** The database gets its name only when it is whole, and then replaces those of the file's earlier states. */
async function keep({ file, table, kept }: Extract<Source, { kept: string }>, name: string): Promise<void> {
  const { streamCsv } = await import('../../documents/tables/large/table.ts')
  const folder = dirname(kept)
  mkdirSync(folder, { recursive: true })
  const draft = `${kept}.${process.pid}`
  const db = new Sqlite(draft).unsafeMode()
  db.exec('pragma journal_mode = off; create table notes (note)')
  for (const note of fill(db, 'data', streamCsv({ file, name }, table)))
    db.prepare('insert into notes values (?)').run(note)
  db.close()
  renameSync(draft, kept)
  const [state = ''] = basename(kept).split('.')
  for (const other of readdirSync(folder)) if (!other.startsWith(state)) rmSync(join(folder, other), { force: true })
}

/** A word such as "n/a", or a formula's error. */
const isBlank = (cell: Cell): boolean => typeof cell === 'string' && /^#|^\D*$/.test(cell)

function fill(db: Database, name: string, table: StreamedTable): string[] {
  if (table.columns.length === 0) throw new MusterError('not_found', `${name} holds no table.`)
  const kinds = table.samples.map(kindOf)
  // SQLite would average a word as 0 and take it for the largest number, so words get a column of their own.
  const mixed = kinds.flatMap((kind, at) => (kind === 'real' && table.samples[at]?.some(isBlank) ? at : []))
  const titles = [...table.columns, ...mixed.map((at) => `${table.columns[at]} (text)`)]
  const names = uniqueNames(titles, (title) => title.toLowerCase())
  db.exec(
    `create table ${quoted(name)} (${names.map((title, at) => `${quoted(title)} ${kinds[at] ?? 'text'}`).join()})`,
  )
  const marks = `(${names.map(() => '?').join()})`
  const insertOf = (rows: number): Statement =>
    db.prepare(`insert into ${quoted(name)} values ${Array(rows).fill(marks).join()}`)
  const insert = insertOf(Math.ceil(CELLS_AT_ONCE / names.length))
  db.transaction(() => {
    let values: Cell[] = []
    for (const row of table.rows) {
      const start = values.length
      for (const cell of row) values.push(typeof cell === 'boolean' ? Number(cell) : cell)
      for (const at of mixed) {
        const cell = row[at] ?? null
        const isWord = isBlank(cell)
        if (isWord) values[start + at] = null
        values.push(isWord ? cell : null)
      }
      if (values.length < CELLS_AT_ONCE) continue
      insert.run(...values)
      values = []
    }
    if (values.length > 0) insertOf(values.length / names.length).run(...values)
  })()
  const moved = mixed.map(
    (at) => `The words in column ${names[at]} are NULL there, and stand in "${names[at]} (text)".`,
  )
  return [...table.notes, ...moved]
}

/** Whole numbers are stored as real ones, so that 7 / 2 is not 3. Without a type, a code such as 007 stays as it is. */
function kindOf(values: Cell[]): 'real' | 'text' | '' {
  const texts = values.filter((value) => typeof value === 'string')
  if (values.every((value) => value === null || typeof value === 'string')) return 'text'
  return texts.some((text) => !Number.isNaN(Number(text))) ? '' : 'real'
}
