import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { inPackage } from '../../src-main/hosts/paths.ts'

export type Env = Record<string, string | undefined>

/** The built command. `npm test` and `npm run bench` build it first. */
export const BUILT_MUSTER = inPackage('out/cli/muster.js')

/** This environment without the developer's own models, keys and data, so that a test reaches only its own servers. */
export function isolatedEnv(env: Env): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(MUSTER_|OPENAI_|LLM_|FORCE_COLOR$|ELECTRON_RUN_AS_NODE$)/.test(name),
  )
  const all = { ...Object.fromEntries(inherited), MUSTER_LOCAL_SERVERS: '', MUSTER_KEYS: 'file', ...env }
  return Object.fromEntries(Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== undefined))
}

/** Starts a program, and collects what it prints. */
export function startProcess(command: string[], env: Env, options: { cwd?: string; detached?: boolean } = {}) {
  const child = spawn(command[0]!, command.slice(1), {
    ...options,
    env: isolatedEnv(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => (printed[name] += text))
  }
  const ended = once(child, 'close').then(([status]) => ({
    status: status as number | null,
    ...printed,
    json: () => JSON.parse(printed.stdout),
  }))

  /** Resolves with the first match in what it has printed or will print. */
  function prints(pattern: RegExp): Promise<string> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(printed.stdout) ?? pattern.exec(printed.stderr)
        if (match) resolve(match[0])
      }
      child.stdout.on('data', look)
      child.stderr.on('data', look)
      look()
      ended.then(({ stdout, stderr }) => reject(new Error(`It never printed ${pattern}:\n${stdout}${stderr}`)), reject)
    })
  }

  async function kill() {
    child.kill('SIGKILL')
    await ended
  }
  return { child, ended, prints, kill }
}

export const startMuster = (args: string[], env: Env) => startProcess([process.execPath, BUILT_MUSTER, ...args], env)

/** The address that `muster serve` prints. */
export const SERVED_URL = /http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}/
