import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import type { Core } from '../../store/core.ts'
import { contains } from '../../workspace/paths.ts'

/** The only variables that a tool's process inherits, so that no key reaches it. */
const HARMLESS = /^(LANG|LC_\w+|TZ|USER|LOGNAME|JAVA_HOME|SystemRoot|SystemDrive|ComSpec|PATHEXT|TEMP|TMP)$/i
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin']
/** Launchers whose real programs lie elsewhere in the home folder. */
const COMPANIONS: Record<string, string> = { '.cargo/bin': '.rustup', '.volta/bin': '.volta' }
const UNIX = ['/usr', '/bin', '/sbin', '/etc', '/nix/store', '/run/current-system']
const LINUX = ['/lib', '/lib32', '/lib64', '/libx32', '/var/cache/fontconfig', '/var/lib/texmf']
const LINUX_PACKAGES = ['/snap', '/gnu/store', '/home/linuxbrew/.linuxbrew']
const MAC = ['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot', '/Library', '/Applications', '/dev']
const MAC_SUPPORT = ['/private/etc', '/private/var/db', '/private/var/select', '/opt/homebrew', '/opt/local']
/** What the system's own programs need. A sandboxed command reads nothing else but the project and the toolchains. */
export const SYSTEM_FOLDERS = UNIX.concat(
  ...(process.platform === 'darwin' ? [MAC, MAC_SUPPORT] : [LINUX, LINUX_PACKAGES]),
)
/** Any of these beside `bin` shows an installed Python, conda, Node, JDK, Go or Rust. */
const INSTALL_SIGNS = ['pyvenv.cfg', 'conda-meta', 'include/node', 'lib/jrt-fs.jar', 'pkg/tool', 'lib/rustlib']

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

/** The folders beyond the system's that the programs on `path` need. */
export function toolchainFolders(path: string, home: string): string[] {
  const folders = path
    .split(delimiter)
    .map((entry) => resolve(entry))
    .filter(
      (entry) =>
        !contains(entry, home) && !SYSTEM_FOLDERS.some((system) => contains(system, entry) && !contains(system, home)),
    )
    .flatMap((entry) => {
      const companion = COMPANIONS[relative(home, entry).replaceAll(sep, '/')]
      return [isPartOfInstall(entry) ? dirname(entry) : entry, ...(companion ? [join(home, companion)] : [])]
    })
  const present = [...new Set(folders)].filter((folder) => existsSync(folder))
  return present.filter((folder) => !present.some((outer) => outer !== folder && contains(outer, folder)))
}

/** Whether the folder around a PATH entry is a toolchain, and not the user's own work or a folder such as `~/.local`. */
function isPartOfInstall(entry: string): boolean {
  const folder = dirname(entry)
  const has = (name: string): boolean => existsSync(join(folder, name))
  if (basename(entry) === 'shims')
    return has('versions') || has('installs') || /^\.(\w+env|asdf)$/.test(basename(folder))
  if (basename(entry) !== 'bin' || basename(folder) === '.local' || has('.git')) return false
  // Version managers install below a hidden folder, and vendors below /opt.
  const isManaged = dirname(folder).includes(`${sep}.`) || contains('/opt', dirname(folder))
  return INSTALL_SIGNS.some(has) || (isManaged && has('lib'))
}
