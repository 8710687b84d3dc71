import type { Database } from 'better-sqlite3'
import { type ProjectTable, projectTables, quoted } from '../schema.ts'

// An archive holds a database with Muster's schema and one project's rows.

/** The tables whose rows stay on their computer. */
const NOT_EXPORTED = [
  // These are permissions.
  'grants',
  'knownUrls',
  'routines',
  'routineRuns',
  // These name a process, a crew or a repository of that computer.
  'claims',
  'bindings',
  'placements',
  'repos',
  // These only serve what is going on in its window.
  'removals',
  'typedTexts',
  'drafts',
  // This is made again from the files.
  'outputTexts',
]

/** Other rows name these by their number, so their numbers move together. SQLite numbers all other rows anew. */
const NAMED_BY_NUMBER = ['jobs', 'journal']

/** The columns that hold the number of a job or of a journal entry. */
export const holdsNumber = ({ name, serial }: ProjectTable, column: string): boolean =>
  /jobId$/i.test(column) || (NAMED_BY_NUMBER.includes(name) && [serial, 'parentId'].includes(column))

/** The texts that begin with such a number, as the key of a call does, and the JSON that holds one. */
const BEGINS_WITH_NUMBER = ['callKey', 'once', 'ref']
const NUMBER_IN_JSON: Record<string, string> = { 'tasks.handover': '$.jobId', 'journal.entry': '$.through' }

/** The columns that hold ids of the project's own rows. */
const OWN_IDS = ['id', 'chatId', 'agentId', 'supervisorId', 'rootId']
/** The columns that stand for files, in which a word that equals an id must stay. */
const OF_FILES = ['path', 'source', 'hash']

export const exportedTables = (sqlite: Database, schema?: string): ProjectTable[] =>
  projectTables(sqlite, schema).filter(({ name }) => !NOT_EXPORTED.includes(name))

/** Lends the database in `file` to `work` as the schema `other`. */
export function withAttached<Result>(sqlite: Database, file: string, work: () => Result): Result {
  sqlite.prepare('attach ? as other').run(file)
  try {
    return work()
  } finally {
    sqlite.exec('detach other')
  }
}

/** Copies a project's rows from the schema `other`, inside a transaction. `valueOf` gives the SQL for each column. */
export function copyRows(
  sqlite: Database,
  id: string,
  valueOf: (table: ProjectTable, column: string) => string = (_, column) => `"${column}"`,
): void {
  sqlite.pragma('defer_foreign_keys = on')
  for (const table of exportedTables(sqlite, 'other')) {
    const { name, columns, where, orderBy } = table
    // Triggers count the tasks again as they arrive.
    const values = columns.map((column) => (/^tasks(Total|Done)$/.test(column) ? '0' : valueOf(table, column)))
    const rows = `select ${values.join(', ')} from other."${name}" where ${where} ${orderBy}`
    sqlite.prepare(`insert into main."${name}" (${quoted(columns)}) ${rows}`).run({ id })
  }
}

/** Takes out what would allow something on another computer, or name a place there. An import does not rely on its export. */
export function stripRights(sqlite: Database): void {
  for (const { name, columns } of exportedTables(sqlite)) {
    if (columns.includes('policy')) sqlite.exec(`update "${name}" set policy = 'outside' where policy = 'never'`)
  }
  sqlite.exec(`
    update jobs set input = json_set(input, '$.policy', 'outside') where input ->> 'policy' = 'never';
    update projects set allowAgentManagement = 0, hidden = 0, trashedAt = null, seriesId = null;
    delete from signals where kind not in ('decision', 'task', 'question');
    update signals set answer = json_remove(answer, '$.files');
    update attachments set original = '';
    update agents set savedAgentId = null;
    update ledger set connectionId = 'env' where connectionId like 'env:%';
  `)
  // The id of a connection from the environment is its address.
  unsetModels(sqlite, (connectionId) => connectionId.startsWith('env:'))
}

/** Takes the chosen models of these connections out of the projects and chats, so that the default applies. */
export function unsetModels(sqlite: Database, isUnwanted: (connectionId: string) => boolean): void {
  sqlite.function('isUnwanted', (id: unknown) => Number(typeof id === 'string' && isUnwanted(id)))
  for (const { name, columns } of exportedTables(sqlite)) {
    for (const column of columns.filter((column) => /model$/i.test(column)))
      sqlite.exec(
        `update "${name}" set "${column}" = null where json_valid("${column}") and isUnwanted("${column}" ->> 'connectionId')`,
      )
  }
}

/** All ids of the project's own rows, and of rows that they name as such. */
export function ownIds(sqlite: Database): string[] {
  const values = exportedTables(sqlite).flatMap(({ name, columns }) =>
    columns
      .filter((column) => OWN_IDS.includes(column))
      .flatMap((column) => sqlite.prepare(`select distinct "${column}" from "${name}"`).pluck().all()),
  )
  return [...new Set(values.filter((value) => typeof value === 'string'))]
}

/**
 * Copies an archive's rows, from the schema `other`, with `ids` in place of the old ones and with numbers above all
 * that are taken. No row can then name a row of another project.
 */
export function copyRenamed(sqlite: Database, projectId: string, ids: ReadonlyMap<string, string>): void {
  const bounds = (edge: 'min' | 'max', schema: string): number[] =>
    NAMED_BY_NUMBER.flatMap(
      (table) => sqlite.prepare<[], number | null>(`select ${edge}(id) from ${schema}.${table}`).pluck().get() ?? [],
    )
  const numbers = bounds('min', 'other')
  const lowest = numbers.length > 0 ? Math.min(...numbers) : 1
  const shift = Math.max(0, ...bounds('max', 'main')) + 1 - lowest
  // Zero stands for no job.
  const moved = (number: string): string => `iif(${number} >= ${lowest}, ${number} + ${shift}, min(${number}, 0))`
  sqlite.function('renamed', (text: string) => text.replaceAll(/\b[0-9a-z]{10}\b/g, (word) => ids.get(word) ?? word))

  copyRows(sqlite, projectId, (table, name) => {
    const column = `"${name}"`
    if (holdsNumber(table, name)) return moved(column)
    if (name === table.serial) return 'null'
    if (OF_FILES.includes(name)) return column
    if (BEGINS_WITH_NUMBER.includes(name)) {
      const rest = `ltrim(${column}, '0123456789')`
      return `iif(${column} glob '[0-9]*:*', ${moved(`cast(${column} as integer)`)} || ${rest}, ${column})`
    }
    const path = NUMBER_IN_JSON[`${table.name}.${name}`]
    const value = path ? `json_replace(${column}, '${path}', ${moved(`${column} ->> '${path}'`)})` : column
    return `iif(typeof(${column}) = 'text', renamed(${value}), ${column})`
  })
}
