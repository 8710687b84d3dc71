import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path'
import type { Core } from '../../store/core.ts'
import { contains } from '../../workspace/paths.ts'

/** The only variables that a tool's process inherits, so that no key reaches it. */
const HARMLESS = /^(LANG|LC_\w+|TZ|USER|LOGNAME|JAVA_HOME|SystemRoot|SystemDrive|ComSpec|PATHEXT|TEMP|TMP)$/i
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin']
/** Launchers whose real programs lie elsewhere in the home folder. */
const COMPANIONS: Record<string, string> = { '.cargo/bin': '.rustup', '.volta/bin': '.volta' }

const loginPaths = new WeakMap<Core['env'], Promise<string>>()

export const userHome = (env: Core['env']): string => env.HOME ?? homedir()

/** The harmless variables and the user's real PATH, which an app started from the desktop does not inherit. */
export async function toolEnvironment(
  env: Core['env'],
): Promise<Record<string, string> & { PATH: string; HOME: string }> {
  const asked = loginPaths.get(env) ?? askLoginShell(env)
  loginPaths.set(env, asked)
  const own = (env.PATH ?? env.Path)?.split(delimiter) ?? SYSTEM_PATH
  const login = (await asked).split(delimiter)
  // What only this process has was put there on purpose, such as a virtual environment, or by `npm start`.
  const added = own.filter((entry) => !login.includes(entry) && !entry.includes('node_modules'))
  return { ...harmless(env), HOME: userHome(env), PATH: [...added, ...login].filter(isAbsolute).join(delimiter) }
}

function harmless(env: Core['env']): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && HARMLESS.test(name) ? [[name, value]] : [])),
  )
}

/** Empty where there is no shell, or it does not answer. */
function askLoginShell(env: Core['env']): Promise<string> {
  if (!env.SHELL || process.platform === 'win32') return Promise.resolve('')
  // Detached, because an interactive shell would take over the terminal.
  const shell = spawn(env.SHELL, ['-ilc', 'echo; echo muster-path; printenv PATH'], {
    env: { ...harmless(env), HOME: userHome(env), PATH: SYSTEM_PATH.join(delimiter) },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: 10_000,
    killSignal: 'SIGKILL',
  })
  return new Promise((resolve) => {
    let text = ''
    const finish = (): void => {
      shell.stdout.destroy()
      resolve(/^muster-path\n(.*)\n/m.exec(text)?.[1] ?? '')
    }
    shell.stdout.setEncoding('utf8').on('data', (part: string) => {
      if (/^muster-path\n.*\n/m.test((text += part))) finish()
    })
    shell
      .on('error', finish)
      .on('close', finish)
      .on('exit', () => setTimeout(finish, 1000).unref())
  })
}

/** The folders inside `home` that the programs on `path` need. Never a folder such as `~/.local`, which holds far more. */
export function toolchainFolders(path: string, home: string): string[] {
  const folders = path
    .split(delimiter)
    .filter((entry) => contains(home, entry) && relative(home, entry) !== '')
    .flatMap((entry) => {
      const names = relative(home, entry).split(sep)
      const isInstall = basename(entry) === 'bin' && names.length > 2 && existsSync(join(entry, '..', 'lib'))
      const isManager = basename(entry) === 'shims' && names.length > 1
      const companion = COMPANIONS[names.join('/')]
      return [isInstall || isManager ? dirname(entry) : entry, ...(companion ? [join(home, companion)] : [])]
    })
  const present = [...new Set(folders)].filter((folder) => existsSync(folder))
  return present.filter((folder) => !present.some((outer) => outer !== folder && contains(outer, folder)))
}
