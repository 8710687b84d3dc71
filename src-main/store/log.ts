import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { MusterError } from '../contract/errors.ts'

const ROTATE_AT_BYTES = 500_000
/** A timer that fails five times a second must not push everything else out of the log. */
const REPEAT_AFTER_MS = 60_000
const MOST_CAUSES = 4

const logFile = (home: string): string => join(home, 'logs', 'errors.log')
const lastLogged = new Map<string, number>()

/**
 * Adds an unforeseen error to the data folder's log, and never throws. `where` must hold no text of the user's.
 * A `MusterError` is left out, since it is foreseen and explains itself.
 */
export function logError(home: string, where: string, error: unknown): void {
  if (error instanceof MusterError) return
  const file = logFile(home)
  const entry = `${where}: ${describe(error, MOST_CAUSES)}`
  if (Date.now() - (lastLogged.get(file + entry) ?? 0) < REPEAT_AFTER_MS) return
  lastLogged.set(file + entry, Date.now())
  try {
    mkdirSync(dirname(file), { recursive: true })
    if (existsSync(file) && statSync(file).size > ROTATE_AT_BYTES) renameSync(file, `${file}.1`)
    appendFileSync(file, `${new Date().toISOString()} ${entry}\n`)
  } catch {
    // The disk may be the very thing that failed.
  }
}

/** Logs what is about to end the process, without keeping it from ending. */
export function logCrashes(home: string): void {
  process.on('uncaughtExceptionMonitor', (error, origin) => logError(home, origin, error))
}

/** The log, oldest entry first, with the part that was last rotated out. */
export function readLog(home: string): { path: string; text: string } {
  const path = logFile(home)
  const parts = [`${path}.1`, path].filter((file) => existsSync(file))
  return { path, text: parts.map((file) => readFileSync(file, 'utf8')).join('') }
}

/** The type, the code and the stack. The message is left out, because any message can quote a key or a user's text. */
function describe(error: unknown, causes: number): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`
  const { name, message, stack = '', cause, code, syscall } = error as NodeJS.ErrnoException
  const labels = [name, code, syscall].filter((label) => label && /^\w{1,60}$/.test(label))
  const frames = stack.replace(message, '').match(/\n {4}at .*/g) ?? []
  const own = labels.join(' ') + frames.join('').replaceAll(homedir(), '~')
  return cause === undefined || causes === 0 ? own : `${own}\n  caused by ${describe(cause, causes - 1)}`
}
