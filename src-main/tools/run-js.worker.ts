import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads'
import { newQuickJSWASMModule, newVariant, type QuickJSHandle, RELEASE_SYNC } from 'quickjs-emscripten'

export interface Setup {
  code: string
  megabytes: number
  mostChars: number
  answers: MessagePort
  /** Turns 1 once an answer waits on the port. */
  answered: Int32Array
}

export interface Question {
  type: 'question'
  ask: 'list' | 'text' | 'sheets' | 'table'
  path: string
  sheet: string
}

export type WorkerMessage = { type: 'started' } | Question | { type: 'ended'; text: string; failed: boolean }

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never }

const PAGES_PER_MEGABYTE = 16

/** Runs inside QuickJS. Its value is the function that shows a result. */
const PRELUDE = `(() => {
  const { __ask: ask, __print: print } = globalThis
  const plain = (_, value) =>
    value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value]
    : typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value)) ? String(value) : value
  const show = (value) => typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value, plain) : String(value)
  const log = (...values) => print(values.map(show).join(' '))
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log }
  globalThis.listFiles = (folder = '') => JSON.parse(ask('list', folder))
  globalThis.readFile = (path) => ask('text', path)
  globalThis.listSheets = (path) => JSON.parse(ask('sheets', path))
  const tableOf = (path, sheet) => JSON.parse(ask('table', path, String(sheet)))
  globalThis.readTables = (path) => listSheets(path).map((name) => tableOf(path, name))
  globalThis.readTable = (path, sheet) => {
    const names = sheet === undefined ? listSheets(path) : []
    if (names.length > 1) log('[Read the first of these sheets: ' + names.join(', ') + ']')
    const table = tableOf(path, sheet ?? names[0] ?? 0)
    for (const note of table.notes) log('[' + path + ': ' + note + ']')
    return table.rows.map((row) => Object.fromEntries(table.columns.map((column, at) => [column, row[at] ?? null])))
  }
  return log
})()`

const { code, megabytes, mostChars, answers, answered } = workerData as Setup
const send = (message: WorkerMessage): void => parentPort?.postMessage(message)

// QuickJS cannot count its own memory under WebAssembly, so the limit is the size of the memory itself.
const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_PER_MEGABYTE, maximum: megabytes * PAGES_PER_MEGABYTE })
// Nothing is disposed of: the whole thread ends after one run.
const vm = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext()
vm.runtime.setMaxStackSize(1024 * 1024)

let output = ''

function print(text: QuickJSHandle): void {
  if (output.length <= mostChars) output += `${vm.getString(text).slice(0, mostChars + 1)}\n`
}

/** Blocks this thread while the main one reads, so that the code needs no `await`. */
function ask(kind: QuickJSHandle, path: QuickJSHandle, sheet?: QuickJSHandle): QuickJSHandle {
  Atomics.store(answered, 0, 0)
  send({
    type: 'question',
    ask: vm.getString(kind) as Question['ask'],
    path: vm.getString(path),
    sheet: sheet ? vm.getString(sheet) : '',
  })
  Atomics.wait(answered, 0, 0)
  const { value, error } = (receiveMessageOnPort(answers)?.message ?? {}) as {
    value?: string | Uint8Array
    error?: string
  }
  if (value === undefined) throw new Error(error)
  return vm.newString(
    typeof value === 'string' ? value : Buffer.from(value.buffer, value.byteOffset, value.length).toString(),
  )
}

function describe(thrown: QuickJSHandle): string {
  const error = vm.dump(thrown) as { name?: string; message?: string; stack?: string } | string | null
  // With no memory left, QuickJS cannot even make the error.
  if (!error || (typeof error === 'object' && error.message === 'out of memory'))
    return `The code ran out of memory (${megabytes} MB).`
  if (typeof error !== 'object' || error.message === undefined) return `Thrown: ${JSON.stringify(error)}`
  const line = /code\.js:(\d+)/.exec(error.stack ?? '')?.[1]
  return `${error.name ?? 'Error'}: ${error.message}${line ? ` (line ${line})` : ''}`
}

/** Gives the error, if there is one. */
function evaluate(): string | undefined {
  const log = vm.unwrapResult(vm.evalCode(PRELUDE))
  // Models also write `return` and `await` at the top level, which only a function allows.
  const isScript = !vm.evalCode(code, 'code.js', { type: 'global', compileOnly: true }).error
  const result = vm.evalCode(isScript ? code : `(async () => { ${code}\n})()`, 'code.js', { type: 'global' })
  if (result.error) return describe(result.error)
  vm.runtime.executePendingJobs()
  const state = vm.getPromiseState(result.value)
  if (state.type === 'rejected') return describe(state.error)
  if (state.type === 'pending') return 'The code waits for a promise that never settles.'
  if (vm.typeof(state.value) === 'undefined') return undefined
  const shown = vm.callFunction(log, vm.undefined, state.value)
  return shown.error && describe(shown.error)
}

vm.setProp(vm.global, '__print', vm.newFunction('print', print))
vm.setProp(vm.global, '__ask', vm.newFunction('ask', ask))
send({ type: 'started' })
const error = evaluate()
const text = [error, output.trimEnd()].filter(Boolean).join('\nLogged before that:\n')
send({
  type: 'ended',
  text: text || 'It gave no result. Use console.log.',
  failed: error !== undefined,
})
