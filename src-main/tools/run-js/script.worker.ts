import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads'
import { newQuickJSWASMModule, newVariant, type QuickJSHandle, RELEASE_SYNC } from 'quickjs-emscripten'
import { type Host, installBasics, installFiles } from './globals.ts'
import { readLibrary, withoutImports } from './libraries.ts'
import { installModules } from './modules.ts'

export interface Setup {
  code: string
  mayWrite: boolean
  megabytes: number
  mostChars: number
  answers: MessagePort
  /** Turns 1 once an answer waits on the port. */
  answered: Int32Array
}

export interface Question {
  type: 'question'
  ask: 'list' | 'text' | 'bytes' | 'sheets' | 'table' | 'write' | 'writeTable'
  path: string
  /** A sheet's name, or what is to be written. */
  detail: string | Uint8Array
}

export type WorkerMessage = { type: 'started' } | Question | { type: 'ended'; text: string; failed: boolean }

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never }

const PAGES_PER_MEGABYTE = 16
/** QuickJS's flag for a script that may `await`. It gives a promise of `{ value }`. */
const ASYNC_SCRIPT = 1 << 7
const COMPILE_ONLY = 1 << 5

const { code, mayWrite, megabytes, mostChars, answers, answered } = workerData as Setup
const send = (message: WorkerMessage): void => parentPort?.postMessage(message)

// QuickJS cannot count its own memory under WebAssembly, so the limit is the size of the memory itself.
const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_PER_MEGABYTE, maximum: megabytes * PAGES_PER_MEGABYTE })
// Few handles are disposed of: the whole thread ends after one run.
const vm = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext()
vm.runtime.setMaxStackSize(1024 * 1024)

let output = ''

const evaluate = (source: string, name?: string): QuickJSHandle =>
  vm.unwrapResult(vm.evalCode(source, name, { type: 'global' }))
const call = (fn: QuickJSHandle, ...values: QuickJSHandle[]): QuickJSHandle =>
  vm.unwrapResult(vm.callFunction(fn, vm.undefined, ...values))
const newBytes = (bytes: Uint8Array): QuickJSHandle => vm.newArrayBuffer(new Uint8Array(bytes).buffer)
const getBytes = (handle: QuickJSHandle): Buffer => vm.getArrayBuffer(handle).consume(({ value }) => Buffer.from(value))
// Text crosses as JSON, since it would otherwise end at its first zero.
const [stringify, parse] = [evaluate('JSON.stringify'), evaluate('JSON.parse')]
const getText = (handle: QuickJSHandle): string =>
  JSON.parse(call(stringify, handle).consume((json) => vm.getString(json)))
const newText = (text: string): QuickJSHandle =>
  text.includes('\0') ? vm.newString(JSON.stringify(text)).consume((json) => call(parse, json)) : vm.newString(text)

const host: Record<
  keyof Host,
  (...values: [QuickJSHandle, QuickJSHandle, QuickJSHandle]) => QuickJSHandle | undefined
> = {
  print(text) {
    if (output.length <= mostChars) output += `${vm.getString(text).slice(0, mostChars + 1)}\n`
    return undefined
  },
  /** Blocks this thread while the main one answers, so that the code needs no `await`. */
  ask(kind, path, given) {
    const ask = vm.getString(kind) as Question['ask']
    const type = given && vm.typeof(given)
    const detail = type === 'string' ? getText(given) : type === 'object' ? getBytes(given) : ''
    Atomics.store(answered, 0, 0)
    send({ type: 'question', ask, path: vm.getString(path), detail })
    Atomics.wait(answered, 0, 0)
    const { value, error } = (receiveMessageOnPort(answers)?.message ?? {}) as {
      value?: string | Uint8Array
      error?: string
    }
    if (value === undefined) throw new Error(error)
    if (typeof value === 'string') return newText(value)
    return ask === 'bytes'
      ? newBytes(value)
      : vm.newString(Buffer.from(value.buffer, value.byteOffset, value.length).toString())
  },
  load(handle) {
    const name = vm.getString(handle)
    const file = readLibrary(name)
    if (name.startsWith('fonts/')) return newBytes(file)
    return evaluate(`(function (module, exports, require, process) {${file.toString()}\n})`, name)
  },
  encode: (text, encoding) => newBytes(Buffer.from(getText(text), vm.getString(encoding) as BufferEncoding)),
  decode(bytes, handle) {
    const encoding = vm.getString(handle)
    return newText(
      Buffer.isEncoding(encoding)
        ? getBytes(bytes).toString(encoding)
        : new TextDecoder(encoding).decode(getBytes(bytes)),
    )
  },
  localise(handle, number, settings) {
    const [method, value] = [vm.getString(handle), vm.getNumber(number)]
    const [locale, options] = JSON.parse(vm.getString(settings)) as [string?, object?]
    const given = [locale ?? 'en-US', options ?? {}] as const
    if (method === 'number') return vm.newString(value.toLocaleString(...given))
    if (method === 'date') return vm.newString(new Intl.DateTimeFormat(...given).format(value))
    const name = (['toLocaleDateString', 'toLocaleTimeString'] as const).find((one) => one === method)
    return vm.newString(new Date(value)[name ?? 'toLocaleString'](...given))
  },
}

function install(): { log: QuickJSHandle; runTimer: QuickJSHandle } {
  const functions = vm.newObject()
  for (const [name, fn] of Object.entries(host)) vm.setProp(functions, name, vm.newFunction(name, fn as never))
  const inside = (installer: (...values: never[]) => unknown): QuickJSHandle => evaluate(`(${String(installer)})`)
  const basics = call(inside(installBasics), functions)
  call(inside(installModules), functions, call(inside(installFiles), functions, basics, mayWrite ? vm.true : vm.false))
  // This serves `import()`.
  vm.runtime.setModuleLoader((name) => {
    const library = `globalThis.require(${JSON.stringify(name)})`
    const names = vm
      .getString(evaluate(`Object.keys(${library}).join()`))
      .split(',')
      .filter((key) => /^(?!default$)[a-z_$][\w$]*$/i.test(key))
    const exported = names.map((key) => `const _${key} = library.${key}; export { _${key} as ${key} };`)
    return `const library = ${library}; export default library; ${exported.join('')}`
  })
  return { log: vm.getProp(basics, 'log'), runTimer: vm.getProp(basics, 'runTimer') }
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

/** Models also write `import`, and `return` at the top level, which only a function allows. */
function asScript(): string {
  const compiles = (script: string): boolean => !vm.evalCode(script, 'code.js', ASYNC_SCRIPT | COMPILE_ONLY).error
  const forms = [code, withoutImports(code)].flatMap((form) => [form, `(async () => { ${form}\n})()`])
  return forms.find(compiles) ?? forms.at(-1) ?? code
}

/** Gives the error, if there is one. */
function run(): string | undefined {
  const { log, runTimer } = install()
  const started = vm.evalCode(asScript(), 'code.js', ASYNC_SCRIPT)
  if (started.error) return describe(started.error)
  const result = call(evaluate('async (started) => (await started).value'), started.value)
  for (let hasRun = true; hasRun;) {
    vm.runtime.executePendingJobs()
    const timer = vm.callFunction(runTimer, vm.undefined)
    if (timer.error) return describe(timer.error)
    hasRun = vm.dump(timer.value) === true
  }
  const state = vm.getPromiseState(result)
  if (state.type === 'rejected') return describe(state.error)
  if (state.type === 'pending') return 'The code waits for a promise that never settles.'
  if (vm.typeof(state.value) === 'undefined') return undefined
  const shown = vm.callFunction(log, vm.undefined, state.value)
  return shown.error && describe(shown.error)
}

send({ type: 'started' })
const error = run()
send({
  type: 'ended',
  text: [error, output.trimEnd()].filter(Boolean).join('\nLogged before that:\n'),
  failed: error !== undefined,
})
