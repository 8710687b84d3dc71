// These functions run inside QuickJS. They are sent there as source text, so they can use nothing from outside themselves.

/** All that a script can reach. Each call blocks until it has its answer. */
export interface Host {
  print: (text: string) => void
  /** Asks the project. */
  ask: (kind: string, path: string, detail?: string | ArrayBuffer) => string | ArrayBuffer
  /** A library's code as a CommonJS function, or a font's bytes. It throws for a name that is not in the table. */
  load: (name: string) => unknown
  encode: (text: string, encoding: string) => ArrayBuffer
  decode: (bytes: ArrayBuffer, encoding: string) => string
  /** Formats a number or a date as `Intl` does, which QuickJS lacks. */
  localise: (method: string, value: number, settings: string) => string
}

type Bytes = ArrayBuffer | ArrayBufferView | number[]

interface Basics {
  log: (...values: unknown[]) => void
  /** Runs the timer that is due first, without waiting. It gives false if there is none. */
  runTimer: () => boolean
  bufferOf: (bytes: Bytes) => ArrayBuffer
}

/** What browsers and Node both have, and libraries take for granted. */
export function installBasics(host: Host): Basics {
  const plain = (_: string, value: unknown): unknown => {
    if (value instanceof Map) return Object.fromEntries(value)
    if (value instanceof Set) return [...value]
    return typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value)) ? String(value) : value
  }
  function show(value: unknown): string {
    if (value instanceof Uint8Array) return `[${value.length} bytes]`
    if (typeof value !== 'object' || value instanceof Error) return String(value as string)
    try {
      return JSON.stringify(value, plain)
    } catch {
      return '[An object that holds itself]'
    }
  }
  const log = (...values: unknown[]): void => host.print(values.map(show).join(' '))

  const bufferOf = (bytes: Bytes): ArrayBuffer =>
    (ArrayBuffer.isView(bytes)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new Uint8Array(bytes as number[])
    ).slice().buffer

  function structuredClone(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value
    if (value instanceof Date) return new Date(value)
    if (Array.isArray(value)) return value.map(structuredClone)
    if (value instanceof Map) return new Map(structuredClone([...value]) as [])
    if (value instanceof Set) return new Set(structuredClone([...value]) as [])
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return (value as Uint8Array).slice()
    return Object.fromEntries(structuredClone(Object.entries(value)) as [])
  }

  const timers = new Map<number, { due: number; run: () => void }>()
  let [now, lastTimer] = [0, 0]
  function later(run: (...values: unknown[]) => void, delay = 0, ...values: unknown[]): number {
    timers.set(++lastTimer, { due: now + delay, run: () => run(...values) })
    return lastTimer
  }
  function runTimer(): boolean {
    const [next] = [...timers].sort(([, a], [, b]) => a.due - b.due)
    if (!next) return false
    timers.delete(next[0])
    now = next[1].due
    next[1].run()
    return true
  }

  const localise = (method: string, value: unknown, settings: unknown[]): string =>
    host.localise(method, Number(value), JSON.stringify(settings))
  const localiser = (method: string) =>
    function (this: unknown, ...settings: unknown[]): string {
      return localise(method, this, settings)
    }
  const formatter = (method: string) =>
    function (...settings: unknown[]): object {
      return { format: (value: unknown = Date.now()) => localise(method, value, settings) }
    }
  Object.assign(Number.prototype, { toLocaleString: localiser('number') })
  for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'])
    Object.assign(Date.prototype, { [method]: localiser(method) })

  Object.assign(globalThis, {
    self: globalThis,
    global: globalThis,
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
    structuredClone,
    setTimeout: later,
    setImmediate: (run: () => void, ...values: unknown[]) => later(run, 0, ...values),
    clearTimeout: (id: number) => timers.delete(id),
    queueMicrotask: (run: () => void) => void Promise.resolve().then(run),
    btoa: (text: string) => host.decode(host.encode(text, 'latin1'), 'base64'),
    atob: (text: string) => host.decode(host.encode(text, 'base64'), 'latin1'),
    TextEncoder: class {
      encode(text = ''): Uint8Array {
        return new Uint8Array(host.encode(text, 'utf8'))
      }
    },
    TextDecoder: function (encoding = 'utf8'): object {
      return { decode: (bytes: Bytes = []) => host.decode(bufferOf(bytes), encoding) }
    },
    Intl: { NumberFormat: formatter('number'), DateTimeFormat: formatter('date') },
  })
  return { log, runTimer, bufferOf }
}

export interface Files {
  listFiles: (folder?: string) => string[]
  readBytes: (path: string) => Uint8Array
  /** Absent where the agent may only read. */
  writeFile?: (path: string, data: unknown) => void
}

/** The functions that the tool's description names. */
export function installFiles(host: Host, { log, bufferOf }: Basics, mayWrite: boolean): Files {
  const json = <Value>(kind: string, path: string, detail?: string): Value =>
    JSON.parse(host.ask(kind, path, detail) as string)
  const listSheets = (path: string): string[] => json('sheets', path)
  const tableOf = (path: string, sheet: string | number): { columns: string[]; rows: unknown[][]; notes: string[] } =>
    json('table', path, String(sheet))

  function readTable(path: string, sheet?: string | number): object[] {
    const names = sheet === undefined ? listSheets(path) : []
    if (names.length > 1) log(`[Read the first of these sheets: ${names.join(', ')}]`)
    const { columns, rows, notes } = tableOf(path, sheet ?? names[0] ?? 0)
    for (const note of notes) log(`[${path}: ${note}]`)
    return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at] ?? null])))
  }

  function writeFile(path: string, data: unknown): void {
    const isBytes =
      data instanceof ArrayBuffer || ArrayBuffer.isView(data) || (Array.isArray(data) && data.every(Number.isInteger))
    if (typeof data !== 'string' && !isBytes)
      throw new TypeError(`writeFile takes text or bytes.${data instanceof Promise ? ' An await is missing.' : ''}`)
    host.ask('write', path, typeof data === 'string' ? data : bufferOf(data as Bytes))
  }

  function cellOf(value: unknown): unknown {
    if (value instanceof Date) return value.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ')
    // JSON would turn a failed calculation into an empty cell.
    if (typeof value === 'number' ? !isFinite(value) : typeof value === 'object' && value !== null)
      throw new TypeError(
        `A cell takes text, a number, a date, true, false or null, and not ${typeof value === 'number' ? value : 'an object'}.`,
      )
    return typeof value === 'bigint' ? String(value) : value
  }
  function gridOf(rows: unknown): unknown[][] {
    if (!Array.isArray(rows) || !rows.every((row) => row && typeof row === 'object'))
      throw new TypeError('writeTable takes a list of rows, each an object or a list.')
    if (rows.every(Array.isArray)) return rows.map((row) => row.map(cellOf))
    const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))]
    return [columns, ...rows.map((row) => columns.map((column) => cellOf(row[column])))]
  }
  function writeTable(path: string, rows: object): void {
    const sheets = Object.entries(Array.isArray(rows) ? { Sheet: rows } : rows)
    host.ask('writeTable', path, JSON.stringify(sheets.map(([name, some]) => ({ name, rows: gridOf(some) }))))
  }

  const files = {
    listFiles: (folder = ''): string[] => json('list', folder),
    readFile: (path: string) => host.ask('text', path),
    readBytes: (path: string) => new Uint8Array(host.ask('bytes', path) as ArrayBuffer),
    listSheets,
    readTables: (path: string) => listSheets(path).map((name) => tableOf(path, name)),
    readTable,
    ...(mayWrite && { writeFile, writeTable }),
  }
  Object.assign(globalThis, files)
  return files
}
