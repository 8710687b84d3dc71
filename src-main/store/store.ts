import type { Database, Statement } from 'better-sqlite3'
import type { Topic } from '../contract/events.ts'
import { type Json, prepare, type Query, queryBuilder, toJson } from './query.ts'

/** What changed, not how: the state is read when the change is published. */
export type Change = [topic: Topic | 'project' | 'task' | 'trace', projectId: string | null, ref: string | null]

export interface StoreTables {
  changes: { seq: number | undefined; body: Json<Change[]> }
  settings: { key: string; value: Json<unknown> }
}

const db = queryBuilder<StoreTables>()
const logChanges = prepare((p: { body: Json<Change[]> }) => db.insertInto('changes').values({ body: p.body }))

interface Transaction {
  changes: Map<string, Change>
  beforeCommit: Map<string, () => void>
  afterCommit: (() => void)[]
}

const STATEMENT_CACHE = 1000

/** The database, with synchronous transactions: none can wait on a model or a person, or interleave with another. */
export class Store {
  readonly sqlite: Database
  /** Called after each commit that changed something a view shows. */
  onChange: () => void = () => {}
  readonly #statements = new Map<string, Statement>()
  readonly #savepoint: (work: () => unknown) => unknown
  #transaction: Transaction | undefined

  constructor(sqlite: Database) {
    this.sqlite = sqlite
    this.#savepoint = sqlite.transaction((work: () => unknown) => work())
  }

  get<Row>(query: Query<Row>): Row | undefined {
    const { sql, parameters } = compile(query)
    return this.#statement(sql).get(parameters) as Row | undefined
  }

  all<Row>(query: Query<Row>): Row[] {
    const { sql, parameters } = compile(query)
    return this.#statement(sql).all(parameters) as Row[]
  }

  run(query: Query<unknown>): { changes: number; id: number } {
    const { sql, parameters } = compile(query)
    const { changes, lastInsertRowid } = this.#statement(sql).run(parameters)
    return { changes, id: Number(lastInsertRowid) }
  }

  /** Runs `work` in a transaction, or as part of the one that is open. A throw undoes all of it. */
  write<Result>(work: () => Result): Result {
    if (this.#transaction) return work()
    const transaction: Transaction = { changes: new Map(), beforeCommit: new Map(), afterCommit: [] }
    // A deferred transaction that later needs to write fails at once if another process has written meanwhile.
    this.#statement('begin immediate').run()
    this.#transaction = transaction
    let result: Result
    try {
      result = work()
      for (const [key, step] of transaction.beforeCommit) {
        transaction.beforeCommit.delete(key)
        step()
      }
      if (transaction.changes.size > 0) this.run(logChanges({ body: toJson([...transaction.changes.values()]) }))
      this.#statement('commit').run()
    } catch (error) {
      // SQLite has already rolled back after some errors, a full disk among them.
      if (this.sqlite.inTransaction) this.#statement('rollback').run()
      throw error
    } finally {
      this.#transaction = undefined
    }
    if (transaction.changes.size > 0) this.onChange()
    for (const step of transaction.afterCommit) step()
    return result
  }

  /** Undoes only `work` if it throws, so that the open transaction can record the failure and go on. */
  attempt<Result>(work: () => Result): Result {
    const { afterCommit } = this.#open()
    const kept = afterCommit.length
    try {
      return this.#savepoint(work) as Result
    } catch (error) {
      afterCommit.length = kept
      throw error
    }
  }

  /** Publishes a change to the views of every process, once the open transaction commits. */
  changed(topic: Change[0], projectId: string | null = null, ref: string | null = null): void {
    this.#open().changes.set(`${topic} ${projectId} ${ref}`, [topic, projectId, ref])
  }

  /** Runs `step` at the end of the open transaction, once however often `key` is given. */
  beforeCommit(key: string, step: () => void): void {
    this.#open().beforeCommit.set(key, step)
  }

  afterCommit(step: () => void): void {
    this.#open().afterCommit.push(step)
  }

  /** The number of the last committed change. */
  get seq(): number {
    return this.get(db.selectFrom('changes').select('seq').orderBy('seq', 'desc').limit(1))?.seq ?? 0
  }

  #open(): Transaction {
    if (!this.#transaction) throw new Error('This must be called inside store.write().')
    return this.#transaction
  }

  #statement(sql: string): Statement {
    let statement = this.#statements.get(sql)
    if (!statement) {
      if (this.#statements.size >= STATEMENT_CACHE) this.#statements.clear()
      this.#statements.set(sql, (statement = this.sqlite.prepare(sql)))
    }
    return statement
  }
}

function compile(query: Query<unknown>): { sql: string; parameters: readonly unknown[] } {
  return 'compile' in query ? query.compile() : query
}
