import type { Command } from 'commander'
import type { Call } from '../../contract/methods.ts'
import { type Engine, type EngineOptions, openEngine } from '../../engine.ts'
import { logCrashes } from '../../store/log.ts'
import { dataFolder } from '../paths.ts'
import { onInterrupt } from './interrupts.ts'
import { type Text, writeJson, writeLines } from './terminal.ts'

export const EXIT = { done: 0, failed: 1, badInput: 2, onHold: 3 } as const
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT]

/** How long a pause waits for calls in flight, unless a second Ctrl-C cuts it short. */
export const PAUSE_GRACE_MS = 10 * 60_000
const PAUSING = 'Pausing once the calls in flight have finished. Press Ctrl-C again to stop them now.'

/** The options that every command takes. */
export interface Flags {
  json?: boolean
  home?: string
  baseUrl?: string
  model?: string
  price?: string
  fastModel?: string
  fastPrice?: string
  budget?: number
}

/** What a command works with. */
export interface Session {
  engine: Engine
  call: Call
  /** The environment, with the flags folded in. */
  env: NodeJS.ProcessEnv
  /** The data folder. */
  home: string
  flags: Flags
  /** The command's result: `value` under `--json`, and otherwise the lines. */
  print: (value: unknown, lines: () => Text[]) => void
  /** Progress, which under `--json` goes to standard error. */
  report: (...lines: Text[]) => void
  /** Waits for `work`. At Ctrl-C it pauses this process's runs instead, and gives false. `call` works afterwards. */
  untilInterrupted: (work: Promise<unknown>, onPause?: () => void) => Promise<boolean>
}

/** The flags that choose the model, by the variables that they stand in for. */
export function modelFlags({ baseUrl, model, price, fastModel, fastPrice }: Flags): NodeJS.ProcessEnv {
  return {
    OPENAI_BASE_URL: baseUrl,
    MUSTER_MODEL: model,
    MUSTER_PRICE: price,
    MUSTER_FAST_MODEL: fastModel,
    MUSTER_FAST_PRICE: fastPrice,
  }
}

export function environmentOf(command: Command): NodeJS.ProcessEnv {
  const flags = command.optsWithGlobals<Flags>()
  const named = Object.entries({
    ...modelFlags(flags),
    MUSTER_HOME: flags.home,
    LLM_BUDGET_PER_PROJECT_USD: flags.budget?.toString(),
  })
  return { ...process.env, ...Object.fromEntries(named.filter(([, value]) => value !== undefined)) }
}

/** Opens the engine around `work`, whose result is the exit status. */
export async function withSession(
  command: Command,
  runs: EngineOptions['runs'],
  work: (session: Session) => Promise<ExitStatus | void>,
  env = environmentOf(command),
): Promise<void> {
  const flags = command.optsWithGlobals<Flags>()
  const home = dataFolder(env)
  logCrashes(home)
  let engine = await openEngine({ home, env, runs })

  async function untilInterrupted(waited: Promise<unknown>, onPause?: () => void): Promise<boolean> {
    const running = engine
    const interrupted = new Promise<false>((resolve) => {
      onInterrupt((count) => (count === 1 ? resolve(false) : void running.close()))
    })
    if (await Promise.race([waited.then(() => true), interrupted])) return true
    onPause?.()
    const closed = running.close({ graceMs: PAUSE_GRACE_MS })
    running.onBusy((busy) => busy && writeLines(process.stderr, [PAUSING]))
    await closed
    engine = await openEngine({ home, env, runs: 'none' })
    return false
  }

  try {
    const status = await work({
      engine,
      call: (name, input) => engine.call(name, input),
      env,
      home,
      flags,
      print: (value, lines) => (flags.json ? writeJson(value) : writeLines(process.stdout, lines())),
      report: (...lines) => writeLines(flags.json ? process.stderr : process.stdout, lines),
      untilInterrupted,
    })
    process.exitCode = status ?? EXIT.done
  } finally {
    await engine.close()
  }
}

/** A commander action that runs in a session. `Args` are the command's arguments, then its options. */
export function action<Args extends unknown[]>(
  runs: EngineOptions['runs'],
  work: (session: Session, ...args: Args) => Promise<ExitStatus | void>,
): (this: Command, ...args: Args) => Promise<void> {
  return function (...args) {
    return withSession(this, runs, (session) => work(session, ...args))
  }
}
