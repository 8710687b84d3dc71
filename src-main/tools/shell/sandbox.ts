import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { clip } from '../../contract/format.ts'
import { playbooksFolder, privateFolder } from '../../workspace/folder.ts'
import type { Author } from '../../workspace/types.ts'
import { createCommandGuard } from '../repo/commands.ts'
import type { ToolServices } from '../tool.ts'
import { type Access, grantedAccess, mergeAccess, NO_ACCESS, opensTooMuch } from './access.ts'
import { type Bounds, type CommandResult, runCommand } from './command.ts'
import type { Launch } from './command.worker.ts'
import { SYSTEM_FOLDERS, toolchainFolders, toolEnvironment, userHome } from './environment.ts'

/** Writable in every sandbox unless denied, and shared with other programs. */
const SHARED_TEMP = ['/tmp/claude', '/private/tmp/claude']
const LOCAL_HOST = /^(localhost|[\d.]+|\[.*\])(:\d+)?$/

interface Command extends Bounds {
  projectId: string
  command: string
  /** Where it starts, within the project's folder. */
  folder?: 'repo'
  /** Allows writing to `work/` and the clone only. */
  scratch: boolean
  /** Beyond the toolchains and what the project has been granted. Null runs it without the sandbox. */
  access: Access | null
}

export interface Sandbox {
  /** Why commands cannot be sandboxed here, if they cannot. */
  problem: (projectId: string) => Promise<string | undefined>
  /** The folders beyond the system's that the programs on the PATH need. */
  toolchains: () => Promise<string[]>
  /** Whatever the command replaces or deletes is kept as a version. The outputs that it changes are `author`'s. */
  run: (command: Command & { author: Author }) => Promise<CommandResult>
  close: () => Promise<void>
}

/** The programs that the sandbox starts inside. Only Electron can read its archive, so a packed app has them beside it. */
function helperFolder(): string {
  const entry = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime')
  return join(dirname(entry), '..', 'vendor').replace(/app\.asar(?=\/)/, 'app.asar.unpacked')
}

export function createSandbox(services: ToolServices): Sandbox {
  const { home, env, workspace } = services
  const closing = new AbortController()
  const running = new Set<Promise<unknown>>()
  const guard = createCommandGuard(services)
  let works = false

  async function toolchains(): Promise<string[]> {
    const { PATH } = await toolEnvironment(env)
    return toolchainFolders(PATH, userHome(env)).filter((folder) => !opensTooMuch(services, folder))
  }

  async function rules({ projectId, scratch }: Command, access: Access, cache: string): Promise<Launch['sandbox']> {
    const root = workspace.folder(projectId)
    // Located afresh each time: an earlier command may have put a link in a folder's place.
    const locate = (path: string): Promise<string> => workspace.locate(projectId, path)
    const [inputs, work, repo] = await Promise.all([locate('inputs'), locate('work'), locate('repo')])
    for (const folder of [inputs, work]) await mkdir(folder, { recursive: true })
    const present = (paths: string[]): string[] => paths.filter((path) => existsSync(path))
    const helpers = helperFolder()
    // On Linux the read-only mount of the project would cover the writable ones inside it. Hiding them has them mounted again.
    const remounted = scratch && process.platform === 'linux' ? [work, repo] : []
    return {
      seccomp: { applyPath: join(helpers, 'seccomp', process.arch, 'apply-seccomp') },
      javaAgentJarPath: join(helpers, 'java-proxy-agent', 'srt-proxy-agent.jar'),
      network: { allowedDomains: access.hosts, deniedDomains: [], allowLocalBinding: access.ports },
      filesystem: {
        // The home and data folders are named too, because they may lie inside one of the system's folders.
        denyRead: present(['/', userHome(env), home, ...remounted]),
        allowRead: present([
          ...SYSTEM_FOLDERS,
          root,
          cache,
          playbooksFolder(home, projectId),
          helpers,
          ...access.folders,
        ]),
        allowWrite: [cache, ...present(scratch ? [work, repo] : [root])],
        denyWrite: present([inputs, join(repo, '.git', 'hooks'), join(repo, '.git', 'config'), ...SHARED_TEMP]),
      },
    }
  }

  async function start(command: Command): Promise<CommandResult> {
    const { projectId, folder } = command
    const own = privateFolder(home, projectId)
    const cache = join(own, 'cache')
    for (const needed of [join(cache, 'tmp'), workspace.folder(projectId)]) await mkdir(needed, { recursive: true })
    const launch: Launch = {
      program: command.command,
      cwd: folder ? await workspace.locate(projectId, folder) : workspace.folder(projectId),
      env: {
        ...(await toolEnvironment(env)),
        HOME: cache,
        TMPDIR: join(cache, 'tmp'),
        RUSTUP_HOME: join(userHome(env), '.rustup'),
        CI: '1',
        NO_COLOR: '1',
      },
    }
    if (command.access) {
      const access = mergeAccess(
        command.access,
        { folders: await toolchains(), hosts: [] },
        ...grantedAccess(services, projectId),
      )
      launch.sandbox = await rules(command, access, cache)
      // Local addresses skip the sandbox's proxy by default, and that proxy is the only way to a granted one.
      if (access.hosts.some((host) => LOCAL_HOST.test(host)))
        launch.program = `unset NO_PROXY no_proxy\n${launch.program}`
    }
    return runCommand(launch, own, { ...command, abort: AbortSignal.any([command.abort, closing.signal]) })
  }

  function track(work: Promise<CommandResult>): Promise<CommandResult> {
    const result = work.finally(() => running.delete(result))
    running.add(result)
    return result
  }

  return {
    toolchains,
    run: (command) => track(guard({ ...command, reachesInputs: !command.access }, () => start(command))),
    // Only a real command shows whether it works: the programs can be there and the kernel still refuse.
    async problem(projectId) {
      if (works) return undefined
      if (process.platform === 'win32') return 'Muster has no sandbox on Windows.'
      const bounds = { seconds: 60, mostChars: 2000, abort: closing.signal }
      const { ok, output, summary } = await track(
        start({
          projectId,
          command: 'true',
          scratch: true,
          access: NO_ACCESS,
          ...bounds,
        }),
      )
      works = ok
      const needs =
        process.platform === 'linux' ? ' On Linux it needs bubblewrap, socat, ripgrep and user namespaces.' : ''
      return ok ? undefined : `The sandbox does not work here (${clip(output || summary, 300)}).${needs}`
    },
    async close() {
      closing.abort()
      await Promise.allSettled(running)
    },
  }
}
