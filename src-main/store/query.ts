import {
  type Compilable,
  type CompiledQuery,
  DummyDriver,
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'

export type Query<Row> = Compilable<Row> | (Pick<CompiledQuery<Row>, 'sql' | 'parameters'> & { row?: Row })

class Compiler extends SqliteQueryCompiler {
  /**
   * SQLite plans a statement anew at each binding of a bare parameter that could sway its plan, which takes ten times
   * as long as running it. The plus sign hides the parameter, so a partial index's condition must be a literal.
   */
  protected override getCurrentParameterPlaceholder(): string {
    return '+?'
  }
}

const builder = new Kysely<unknown>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new Compiler(),
  },
})

/** Builds typed queries over a feature's tables. It runs nothing: `store.get`, `all` and `run` do, synchronously. */
export function queryBuilder<Tables>(): Kysely<Tables> {
  return builder as Kysely<Tables>
}

class Placeholder {
  readonly name: string

  constructor(name: string) {
    this.name = name
  }
}

/**
 * Compiles a hot query once, since building one costs more than running it.
 * `build` gets stand-ins for its arguments, so it may place them but not look at them.
 */
export function prepare<Args extends object, Row>(build: (args: Args) => Compilable<Row>): (args: Args) => Query<Row> {
  let compiled: CompiledQuery<Row> | undefined
  return (args) => {
    compiled ??= build(new Proxy(args, { get: (_, name: string) => new Placeholder(name) })).compile()
    return {
      sql: compiled.sql,
      parameters: compiled.parameters.map((value) =>
        value instanceof Placeholder ? (args[value.name as keyof Args] ?? null) : value,
      ),
    }
  }
}

export type Flag = 0 | 1
export const toFlag = (value: boolean): Flag => (value ? 1 : 0)

/** A text column that holds a `Value`. */
export type Json<Value> = string & { readonly holds: Value }
export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value) as Json<Value>

export function fromJson<Value>(text: Json<Value>): Value
export function fromJson<Value>(text: Json<Value> | null): Value | null
export function fromJson<Value>(text: Json<Value> | null): Value | null {
  return text === null ? null : (JSON.parse(text) as Value)
}
