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

const DESCRIPTION = `Run a shell command in the project's folder and get its output. Nothing keeps running afterwards.
It is sandboxed: it can write only in the project, reads only the project, the system and the toolchains on the PATH, and has no network.
If it needs more, name the \`hosts\` to reach or the toolchain \`folders\` to read, and the user is asked. It is stopped after \`seconds\` (120 by default).`

/** Room for how it ended, and for the note on a cut. */
const NOTE_CHARS = 250

const names = z.array(z.string().min(1).max(1000)).max(20).optional()

export function shell(services: ToolServices, sandbox: Sandbox): Tool {
  const { store, workspace } = services
  /** The calls about which the user was told that there is no sandbox. No other runs without one. */
  const warned = new Set<string>()

  return defineTool({
    name: 'shell',
    description: DESCRIPTION,
    input: z.object({
      command: z.string().min(1).max(20_000),
      seconds: z.int().min(1).max(3600).optional(),
      hosts: names,
      folders: names,
    }),
    effect: 'outside',
    describe: ({ command }) => `Ran ${clip(oneLine(command), 200)}`,
    harmlessTwice: ({ hosts = [] }, { projectId }) =>
      mergeAccess({ folders: [], hosts }, ...grantedAccess(services, projectId)).hosts.length === 0,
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
      return { text: `${output}\n[${summary}]`.trimStart(), failed: !ok }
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
