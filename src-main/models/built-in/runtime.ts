import { type ChildProcess, fork } from 'node:child_process'
import { extname } from 'node:path'
import type { Core } from '../../store/core.ts'
import type { Ending, Generation, LoadOptions, WorkerMessage } from './protocol.ts'

interface Listener {
  abort: AbortSignal
  onText: (text: string) => void
  onLoaded: (contextTokens: number) => void
}

const LOG_TAIL = 2000

/** The process that holds a model. It starts on first use, takes one generation at a time, and ends when idle. */
export class Runtime {
  readonly #env: Core['env']
  readonly #idleMs: number
  #running: { child: ChildProcess; path: string; log: string } | undefined
  #idle: NodeJS.Timeout | undefined

  constructor(env: Core['env'], idleMs: number) {
    const withoutSecrets = Object.entries(env).filter(([name]) => !/KEY|TOKEN|SECRET|PASSWORD/i.test(name))
    this.#env = { ...Object.fromEntries(withoutSecrets), ELECTRON_RUN_AS_NODE: '1' }
    this.#idleMs = idleMs
  }

  get pid(): number | undefined {
    return this.#running?.child.pid
  }

  async generate(options: LoadOptions, generation: Generation, { abort, onText, onLoaded }: Listener): Promise<Ending> {
    clearTimeout(this.#idle)
    if (this.#running?.path !== options.path) this.unload()
    const running = (this.#running ??= this.#start(options.path))
    const { child } = running
    let end: (ending: Ending) => void
    const ended = new Promise<Ending>((resolve) => (end = resolve))
    const onMessage = (message: WorkerMessage): void => {
      if (message.type === 'text') onText(message.text)
      else if (message.type === 'loaded') onLoaded(message.contextTokens)
      else end(message)
    }
    const onClose = (code: number | null, signal: string | null): void => {
      const cause = running.log.split('\n').findLast((line) => /error|assert|fail/i.test(line))
      end({ type: 'error', message: `its process ended (${cause?.trim() ?? signal ?? `status ${code}`})` })
    }
    // Reading a long prompt cannot be interrupted in any other way.
    const onAbort = (): void => end({ type: 'error', message: 'it was stopped' })
    child.on('message', onMessage).on('close', onClose)
    abort.addEventListener('abort', onAbort)
    if (abort.aborted) onAbort()
    child.send({ options, generation })

    const ending = await ended
    child.off('message', onMessage).off('close', onClose)
    abort.removeEventListener('abort', onAbort)
    if (ending.type === 'error') this.unload()
    else this.#idle = setTimeout(() => this.unload(), this.#idleMs).unref()
    return ending
  }

  /** Unloads whichever model is loaded, or only the one at `path`. */
  unload(path?: string): void {
    if (path !== undefined && path !== this.#running?.path) return
    this.#running?.child.kill('SIGKILL')
    this.#running = undefined
  }

  #start(path: string): { child: ChildProcess; path: string; log: string } {
    const child = fork(new URL(`./llama.worker${extname(import.meta.url)}`, import.meta.url), {
      env: this.#env,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    const running = { child, path, log: '' }
    const note = (text: unknown): void => void (running.log = (running.log + String(text)).slice(-LOG_TAIL))
    child.stderr?.on('data', note)
    child.on('error', note).on('exit', () => {
      if (this.#running === running) this.#running = undefined
    })
    return running
  }
}
