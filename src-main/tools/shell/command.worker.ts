// Stands between Muster and a program, and ends that program with all that it started as soon as standard input
// closes. That also happens when Muster is killed, when no code of its own could do it.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'

export interface Launch {
  program: string
  /** Without them, `program` is a shell command. */
  args?: string[]
  cwd: string
  env: Record<string, string>
  sandbox?: SandboxRuntimeConfig
  /** Passes standard input on. */
  interactive?: boolean
}

const GRACE_MS = 300

const launch = JSON.parse(process.env.MUSTER_LAUNCH ?? '') as Launch
const stopped = new Promise<void>((resolve) => {
  process.stdin.on('end', resolve).on('error', () => resolve())
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve())
})
if (!launch.interactive) process.stdin.resume()

function run(program: string): Promise<number> {
  const { args, cwd, env, interactive } = launch
  const windows = process.platform === 'win32'
  const shell = args ? false : windows || 'bash'
  const child = spawn(program, args ?? [], {
    cwd,
    env,
    shell,
    detached: !windows,
    windowsHide: true,
    stdio: [interactive ? 'pipe' : 'ignore', 1, 2],
  })
  if (child.stdin) process.stdin.pipe(child.stdin.on('error', () => {}))

  function signalAll(signal: NodeJS.Signals): void {
    if (child.pid === undefined) return
    try {
      if (!windows) process.kill(-child.pid, signal)
      else if (child.exitCode === null) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'])
    } catch {
      // The whole group has ended already.
    }
  }

  void stopped.then(() => {
    signalAll('SIGTERM')
    setTimeout(() => signalAll('SIGKILL'), GRACE_MS)
  })
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => {
      signalAll('SIGKILL')
      resolve(code ?? 128 + constants.signals[signal ?? 'SIGKILL'])
    })
  })
}

async function runSandboxed(config: SandboxRuntimeConfig): Promise<number> {
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime')
  try {
    await SandboxManager.initialize(config)
    // On Linux the way to a granted host is a socket in the temporary folder, which is hidden like the rest of the disk.
    const sockets = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()]
    const allowRead = [...(config.filesystem.allowRead ?? []), ...new Set(sockets.flatMap((path) => path ?? []))]
    const filesystem = { ...config.filesystem, allowRead }
    return await run(await SandboxManager.wrapWithSandbox(launch.program, undefined, { filesystem }))
  } finally {
    await SandboxManager.reset()
  }
}

try {
  process.exit(await (launch.sandbox ? runSandboxed(launch.sandbox) : run(launch.program)))
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException
  if (!existsSync(launch.cwd)) console.error(`The folder ${launch.cwd} was not found.`)
  else console.error(code === 'ENOENT' && launch.args ? `The program ${launch.program} was not found.` : message)
  process.exit(127)
}
