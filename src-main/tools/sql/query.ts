import { fork } from 'node:child_process'
import { on, once } from 'node:events'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { extname, join } from 'node:path'
import { MusterError, unwrap } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { readTablesJson } from '../../documents/documents.ts'
import { formatOf } from '../../documents/formats.ts'
import { findTable, tablesIn } from '../../documents/tables/packed.ts'
import { existingFile, place, stampOf, tablesFolder } from '../../workspace/folder.ts'
import { hashOf } from '../../workspace/history/history.ts'
import type { FromSql, QueryResult, Source, ToSql } from './protocol.ts'

export const SQL_LIMITS = {
  /** For the query itself. Loading its tables takes as long as their size needs. */
  ms: 60_000,
  megabytes: 2048,
  /** A larger CSV file is streamed, and its rows are kept for later queries. */
  smallCsv: 2e6,
}

interface Query {
  projectId: string
  sql: string
  /** Rows are given until they take this many characters. */
  mostChars: number
  abort: AbortSignal
}

/** Runs one SELECT over the project's files. A table's name is a path, or a path and a sheet joined by `!`. `inputs` are the files read. */
export async function runQuery(
  home: string,
  query: Query,
  limits = SQL_LIMITS,
): Promise<QueryResult & { inputs: string[] }> {
  const { projectId, sql, mostChars, abort } = query
  abort.throwIfAborted()
  const child = fork(new URL(`./sql.worker${extname(import.meta.url)}`, import.meta.url), {
    env: { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot, TMP: tmpdir(), TMPDIR: tmpdir() },
    // Rows pass through quickly, and by default their garbage alone would take 200 MB.
    execArgv: ['--max-semi-space-size=8'],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
  })
  const ended = once(child, 'exit').catch(() => {})
  // A process that has ended takes no message, and its end is reported below.
  const send = (message: ToSql): unknown => child.send(message, () => {})
  const stop = new AbortController()
  const inputs = new Set<string>()
  const drafts: string[] = []
  let timer: NodeJS.Timeout | undefined
  try {
    send({ type: 'query', sql, mostChars, megabytes: limits.megabytes })
    const messages = on(child, 'message', { signal: AbortSignal.any([abort, stop.signal]), close: ['disconnect'] })
    for await (const [message] of messages as AsyncIterable<[FromSql]>) {
      if (message.type === 'ended') return { ...unwrap(message.reply), inputs: [...inputs] }
      if (message.type === 'running') timer = setTimeout(() => stop.abort(), limits.ms)
      else {
        const source = await sourceOf(home, projectId, message.name, limits.smallCsv)
        inputs.add(source.path)
        if ('kept' in source) drafts.push(`${source.kept}.${child.pid}`)
        send({ type: 'table', source })
      }
    }
    throw new MusterError('limit', `The query ended early. It may need more than ${limits.megabytes} MB of memory.`)
  } catch (error) {
    if (!stop.signal.aborted) throw error
    const next = 'Look for a join without a condition, or a recursion without an end.'
    throw new MusterError('limit', `The query was stopped after ${limits.ms / 1000} seconds.`, next)
  } finally {
    clearTimeout(timer)
    child.kill('SIGKILL')
    await ended
    for (const draft of drafts) await rm(draft, { force: true })
  }
}

async function sourceOf(
  home: string,
  projectId: string,
  name: string,
  smallCsv: number,
): Promise<Source & { path: string }> {
  const [, path, sheet] = /^(.+?\.\w+)(?:!(.+))?$/s.exec(name) ?? []
  if (!path) {
    const next = 'Name a file in double quotes, as in FROM "inputs/sales.csv" or FROM "inputs/book.xlsx!Sheet".'
    throw new MusterError('not_found', `There is no table ${name}.`, next)
  }
  const at = place(home, projectId, path)
  const stats = existingFile(at)
  if (formatOf(at.path) === 'csv' && stats.size > smallCsv) {
    const folder = join(tablesFolder(home, projectId), hashOf(at.path))
    return {
      path: at.path,
      file: at.file,
      table: sheet,
      kept: join(folder, `${hashOf(stampOf(stats))}.${hashOf(sheet ?? '').slice(0, 12)}.db`),
    }
  }
  const tables = tablesIn(await readTablesJson(at.file, at.path))
  const { json } = findTable(tables, at.path, sheet ?? tables[0]?.name ?? '0')
  const names = clip(tables.map((table) => table.name).join(', '), 1000)
  return {
    path: at.path,
    json,
    notes: sheet === undefined && tables.length > 1 ? [`This is the first of these sheets: ${names}`] : [],
  }
}
