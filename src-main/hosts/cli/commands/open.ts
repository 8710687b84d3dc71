import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { promisify } from 'node:util'
import type { Command } from 'commander'
import { explain } from '../../../contract/errors.ts'
import { inPackage } from '../../paths.ts'
import { onInterrupt } from '../interrupts.ts'
import { environmentOf, withSession } from '../session.ts'
import { showStatus, writeLines } from '../terminal.ts'
import { serve } from './serve.ts'

/** Electron that crashes this soon never had a window: a library is missing, or the system refuses its sandbox. */
const START_MS = 10_000

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('open the app; the same as "muster" alone')
    .action(async (_, command: Command) => {
      try {
        process.exitCode = await runDesktop(environmentOf(command))
      } catch (error) {
        writeLines(process.stderr, [`The desktop app cannot open (${explain(error)}), so Muster runs in your browser.`])
        await withSession(command, 'all', (session) => serve(session, {}))
      }
    })
}

/** Gives the app's exit status, or throws the reason why it cannot start. */
async function runDesktop(env: NodeJS.ProcessEnv): Promise<number> {
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) throw new Error('there is no display')
  const executable = await electronExecutable()
  const startedAt = Date.now()
  // Editors built on Electron leave this variable set in their terminals.
  const app = spawn(executable, [inPackage('.')], {
    stdio: 'inherit',
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
  })
  let interrupted = false
  onInterrupt((_, signal) => {
    interrupted = true
    // The terminal sends the others to the app too.
    if (signal === 'SIGTERM') app.kill()
  })
  const [status, signal] = (await once(app, 'exit')) as [number | null, string | null]
  if (status !== 0 && !interrupted && Date.now() - startedAt < START_MS) {
    throw new Error(`Electron stopped with ${signal ?? `status ${status}`}`)
  }
  return status ?? 1
}

/** The `electron` package downloads its binary on first use, and is loud when it cannot, so a child asks it. */
async function electronExecutable(): Promise<string> {
  showStatus('Getting Electron ready. The first start downloads it.')
  try {
    const entry = createRequire(import.meta.url).resolve('electron')
    const { stdout } = await promisify(execFile)(process.execPath, ['-p', 'require(process.argv[1])', entry])
    return stdout.trim().split('\n').at(-1) ?? ''
  } catch {
    throw new Error('Electron could not be downloaded')
  } finally {
    showStatus('')
  }
}
