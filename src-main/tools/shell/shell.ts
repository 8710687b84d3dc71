import { posix } from 'node:path'
import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { clip, oneLine } from '../../contract/format.ts'
import { contains } from '../../workspace/paths.ts'
import type { Workspace } from '../../workspace/types.ts'
import { authorOf, defineTool, type Tool, type ToolServices } from '../tool.ts'
import { checkedAccess, covers, describeAccess, grantedAccess, grantKey, mergeAccess, NO_ACCESS } from './access.ts'
import { userHome } from './environment.ts'
import type { Sandbox } from './sandbox.ts'

const SANDBOXED = `Run a bash command in the project's folder and get its output. Nothing keeps running afterwards.
It is sandboxed: it can write only in the project, reads only the project, the system and the toolchains on the PATH, and has no network.
If it needs more, name the \`hosts\` to reach or the toolchain \`folders\` to read, and the user is asked.`
const ON_MAC = `${SANDBOXED}
This is macOS, with BSD tools. Set \`ports\` if it has to open a local port, as tests with a server do.`
const ON_LINUX = `${SANDBOXED}
This is Linux. A local port that it opens is reachable only within the same command.`
const ON_WINDOWS = `Run a command with cmd.exe on Windows, in the project's folder, and get its output. Write one line of cmd.exe syntax, not bash or PowerShell.
There is no sandbox: it has the user's own rights and network, so the user is asked each time. Change nothing outside the project.`
const TIME_LIMIT = 'It is stopped after `seconds` (120 by default).'

/** Room for how it ended, and for the note on a cut. */
const NOTE_CHARS = 250

const names = z.array(z.string().min(1).max(1000)).max(20).optional()

const INPUT = z.object({
  command: z.string().min(1).max(20_000),
  seconds: z.int().min(1).max(3600).optional(),
  hosts: names,
  folders: names,
  ports: z.boolean().optional(),
})

/** What the model is told, and the inputs that mean nothing on that system. */
function onSystem(platform: NodeJS.Platform): { text: string; absent: { hosts?: true; folders?: true; ports?: true } } {
  if (platform === 'win32') return { text: ON_WINDOWS, absent: { hosts: true, folders: true, ports: true } }
  return platform === 'darwin' ? { text: ON_MAC, absent: {} } : { text: ON_LINUX, absent: { ports: true } }
}

export function shell(services: ToolServices, sandbox: Sandbox): Tool {
  const { text, absent } = onSystem(process.platform)
  const { store, workspace } = services
  /** The calls about which the user was told that there is no sandbox. No other runs without one. */
  const warned = new Set<string>()

  return defineTool({
    name: 'shell',
    description: `${text} ${TIME_LIMIT}`,
    input: INPUT.omit(absent) as typeof INPUT,
    effect: 'outside',
    describe: ({ command }) => `Ran ${clip(oneLine(command), 200)}`,
    harmlessTwice: ({ hosts = [], ports }, { projectId }) =>
      process.platform !== 'win32' &&
      [{ hosts, ports }, ...grantedAccess(services, projectId)].every(
        (access) => access.hosts.length === 0 && !access.ports,
      ),
    async approval(input, { projectId, callKey }) {
      const wanted = checkedAccess(services, input)
      const problem = await sandbox.problem(projectId)
      if (problem) {
        warned.add(callKey)
        return {
          question: `Run this command without a sandbox? It could read, change or send any of your files. ${problem}`,
          always: true,
        }
      }
      const granted = grantedAccess(services, projectId)
      const toolchains = { folders: await sandbox.toolchains(), hosts: [] }
      const isNew = !covers(mergeAccess(toolchains, ...granted), wanted)
      // Toolchains outside the home folder are as little worth naming as the system's own.
      const ownToolchains = toolchains.folders.filter((folder) => contains(userHome(services.env), folder))
      const reach = describeAccess(services, mergeAccess({ folders: ownToolchains, hosts: [] }, wanted))
      const where = `in the sandbox${reach && `, ${reach}`}`
      // Any remembered grant allows commands, so one that is held already is named again.
      const key = grantKey(isNew ? wanted : (granted[0] ?? NO_ACCESS))
      return { question: `Run this command ${where}?`, grant: { key, label: `Run commands ${where}` }, always: isNew }
    },
    async run({ command, seconds = 120, ...wanted }, context) {
      const { projectId, callKey, pageChars, abort } = context
      const problem = await sandbox.problem(projectId)
      if (!warned.delete(callKey) && problem)
        throw new MusterError('unavailable', problem, 'Call it again to ask the user.')
      const { ok, summary, output } = await sandbox.run({
        projectId,
        command,
        scratch: context.writes === 'scratch',
        author: context.writes === 'anywhere' ? authorOf(context) : null,
        access: problem ? null : checkedAccess(services, wanted),
        seconds,
        mostChars: Math.max(pageChars - NOTE_CHARS, NOTE_CHARS),
        abort,
      })
      const given = await inputsGivenTo(command, workspace, projectId)
      store.write(() => {
        for (const path of given)
          workspace.noteRead(projectId, path, authorOf(context), { extent: { byCommand: true } })
        store.changed('files', projectId)
        store.changed('repo', projectId)
      })
      return { text: `${output}\n[${summary}${problem ? ' It ran without a sandbox.' : ''}]`.trimStart(), failed: !ok }
    },
  })
}

/** The attachments that a command names, or all of them if it names only their folder. */
async function inputsGivenTo(command: string, workspace: Workspace, projectId: string): Promise<string[]> {
  if (!/\binputs\b/.test(command)) return []
  const inputs = (await workspace.list(projectId, 'inputs')).map(({ path }) => path)
  const named = inputs.filter((path) => command.includes(posix.basename(path)))
  return named.length > 0 ? named : inputs
}
