import type { Database } from 'better-sqlite3'

// Which rows belong to a project is read from the database's own schema, so a new table needs no entry anywhere.

export interface ProjectTable {
  name: string
  columns: string[]
  /** The column that SQLite numbers, if it has one. */
  serial: string | undefined
  /** Keeps the rows in the order in which they were added, where the table has one. */
  orderBy: string
  /** The condition for the rows of the project `@id`. */
  where: string
}

/** The tables that have a `projectId` or lead to one through a required reference, `projects` first. */
export function projectTables(sqlite: Database, schema = 'main'): ProjectTable[] {
  const all = sqlite
    .prepare<[string], { name: string; wr: number }>(
      `select name, wr from pragma_table_list where schema = ? and type = 'table' and name not like 'sqlite%'`,
    )
    .all(schema)
  const columnsOf = sqlite.prepare<[string, string], { name: string; type: string; pk: number; notnull: number }>(
    'select * from pragma_table_info(?, ?)',
  )
  const referencesOf = sqlite.prepare<[string, string], { table: string; from: string; to: string | null }>(
    'select * from pragma_foreign_key_list(?, ?)',
  )

  function whereOf(table: string): string | undefined {
    if (table === 'projects') return 'id = @id'
    const columns = columnsOf.all(table, schema)
    if (columns.some(({ name }) => name === 'projectId')) return 'projectId = @id'
    for (const { table: parent, from, to } of referencesOf.all(table, schema)) {
      const isRequired = columns.some(({ name, notnull, pk }) => name === from && notnull + pk > 0)
      const where = isRequired && parent !== table && whereOf(parent)
      if (where) return `"${from}" in (select "${to ?? 'id'}" from ${schema}."${parent}" where ${where})`
    }
    return undefined
  }

  const tables = all.flatMap(({ name, wr: hasNoRowid }) => {
    const where = whereOf(name)
    const columns = columnsOf.all(name, schema)
    const [key, second] = columns.filter(({ pk }) => pk > 0)
    const serial = key?.type === 'INTEGER' && !second ? key.name : undefined
    const orderBy = hasNoRowid ? '' : 'order by rowid'
    return where ? { name, columns: columns.map((column) => column.name), serial, orderBy, where } : []
  })
  return tables.sort((a, b) => Number(b.name === 'projects') - Number(a.name === 'projects'))
}

export const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(', ')
