import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { extname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import { count } from '../../contract/format.ts'
import type { Launch } from './command.worker.ts'

const FLOOD_CHARS = 50_000_000
const DRAIN_MS = 500
/**
 * Node hands a child sockets, on which a script's `> /dev/stderr` fails. Seeing one, bash would also read `.bashrc`,
 * which commands can write.
 */
const THROUGH_PIPE = ['bash', '--norc', '-c', 'exec "$@" > >(exec cat) 2>&1', 'bash'] as const

export interface CommandResult {
  ok: boolean
  /** How it ended, in a sentence. */
  summary: string
  /** Standard output and error as they came. Of a long one, the start and the end. */
  output: string
}

export interface Bounds {
  seconds: number
  mostChars: number
  abort: AbortSignal
}

/** How to start `launch` so that it cannot outlive this process. */
export function supervised(launch: Launch): { command: string; args: string[]; env: Record<string, string> } {
  const { PATH = '', HOME = '', TMPDIR = '', SystemRoot = '' } = launch.env
  return {
    command: process.execPath,
    args: [fileURLToPath(new URL(`./command.worker${extname(import.meta.url)}`, import.meta.url))],
    // The sandbox reads the command's temporary folder from CLAUDE_CODE_TMPDIR. Its own sockets need a short path.
    env: {
      PATH,
      HOME,
      SystemRoot,
      TMPDIR: tmpdir(),
      CLAUDE_CODE_TMPDIR: TMPDIR,
      ELECTRON_RUN_AS_NODE: '1',
      MUSTER_LAUNCH: JSON.stringify(launch),
    },
  }
}

/** Resolves once the command and all that it started have ended. `from` is a folder that the command cannot write to. */
export async function runCommand(
  launch: Launch,
  from: string,
  { seconds, mostChars, abort }: Bounds,
): Promise<CommandResult> {
  abort.throwIfAborted()
  const { command, args, env } = supervised(launch)
  const [program, ...rest] = process.platform === 'win32' ? [command, ...args] : [...THROUGH_PIPE, command, ...args]
  // The sandbox puts stand-ins for protected files into a writable working folder, where they would show as changes.
  const child = spawn(program, rest, { cwd: from, env, detached: true, windowsHide: true })
  let stoppedBecause: string | undefined
  const stop = (reason: string): void => {
    stoppedBecause ??= reason
    child.stdin.destroy()
  }
  const onAbort = (): void => stop('It was stopped.')
  const timer = setTimeout(() => stop(`It was stopped after ${count(seconds, 'second')}.`), seconds * 1000)
  abort.addEventListener('abort', onAbort)

  const headChars = Math.floor(mostChars / 4)
  let [head, tail, total] = ['', '', 0]
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const room = headChars - head.length
      head += text.slice(0, room)
      tail = (tail + text.slice(room)).slice(headChars - mostChars)
      if ((total += text.length) > FLOOD_CHARS) stop('It was stopped because it flooded its output.')
    })
    // Outside the sandbox a daemon can get away, and would hold the pipe open for good.
    child.once('exit', () => setTimeout(() => stream.destroy(), DRAIN_MS).unref())
  }

  try {
    const [code] = (await once(child, 'close')) as [number | null]
    abort.throwIfAborted()
    const cut = total - head.length - tail.length
    const gap =
      cut > 0
        ? `\n[${count(cut, 'character')} left out. For all of it, send the output to a file in work/ and read that.]\n`
        : ''
    return {
      ok: code === 0 && !stoppedBecause,
      summary: stoppedBecause ?? (code === null ? 'It was killed.' : `Exit code ${code}.`),
      output: stripVTControlCharacters(head + gap + tail)
        .toWellFormed()
        .trimEnd(),
    }
  } finally {
    clearTimeout(timer)
    abort.removeEventListener('abort', onAbort)
  }
}
