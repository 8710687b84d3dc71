import { z } from 'zod'
import { clip } from '../../contract/format.ts'
import type { Skill } from '../../contract/tools.ts'
import { trace } from '../../projects/trace.ts'
import { ask } from '../../signals/signals.ts'
import { fromJson } from '../../store/query.ts'
import { hashOf } from '../../workspace/history/history.ts'
import { pageEnd } from '../page.ts'
import type { OfferedTool } from '../tables.ts'
import { authorOf, defineTool, type Tool, type ToolContext, type ToolReply, type ToolServices, WAIT } from '../tool.ts'
import type { Pool } from './pool.ts'
import { findServer, noteSignInNeeded, refreshServer, type ServerRow } from './servers.ts'
import { SignInNeeded } from './tokens.ts'

const NAME_CHARS = 64
const anyArguments = z.record(z.string(), z.unknown())

export function mcpSkill(row: ServerRow): Skill {
  const names = fromJson(row.tools).map(({ name }) => name)
  const description =
    names.length > 0
      ? `Tools of the ${row.name} server: ${names.join(', ')}.`
      : `The ${row.name} server, which has offered no tools.`
  return { name: `mcp:${row.name}`, description: clip(description, 300), isDefault: false }
}

/** Providers allow 64 plain characters. A name that had to change gets a mark, so that it stays unique. */
function toolName(server: string, tool: string): string {
  const wanted = `mcp__${server}__${tool}`
  const plain = wanted.replaceAll(/[^\w-]/g, '_')
  return plain === wanted && plain.length <= NAME_CHARS
    ? plain
    : `${plain.slice(0, NAME_CHARS - 7)}_${hashOf(wanted).slice(0, 6)}`
}

/** Gives the function that finds a server's tools for a job. */
export function mcpTools(
  { store, workspace }: ToolServices,
  pool: Pool,
): (projectId: string, row: ServerRow) => Promise<Tool[]> {
  /** Calling again for the rest could repeat an action, so a long result goes to a file. */
  async function fit(text: string, context: ToolContext): Promise<string> {
    const { projectId, callKey, pageChars } = context
    if (text.length <= pageChars) return text
    const path = `work/result-${hashOf(callKey).slice(0, 8)}.txt`
    await workspace.write({ projectId, path, content: text, author: authorOf(context) })
    const end = pageEnd(text, 0, pageChars)
    return `${text.slice(0, end)}\n[For the rest of the ${text.length} characters, read ${path} from offset ${end}.]`
  }

  /** In a transaction. Each "Try again" that did not help leads to a new Signal. */
  function awaitSignIn(row: ServerRow, error: SignInNeeded, context: ToolContext): ToolReply | typeof WAIT {
    const { projectId, jobId, taskKey, agentId, callKey } = context
    noteSignInNeeded(store, row, error)
    const signal = { projectId, jobId, taskKey, agentId, question: error.message, detail: { server: row.name } }
    for (let tries = 0; ; tries++) {
      const answer = ask(store, { ...signal, kind: 'sign-in', ref: `${callKey} sign-in ${tries}` })
      if (!answer) return WAIT
      if (answer.action === 'reject')
        return {
          text: `${error.message} The user chose to go on without this server. Say what is missing.`,
          failed: true,
        }
    }
  }

  function define(row: ServerRow, { name, description, inputSchema, readOnly = false }: OfferedTool): Tool {
    return defineTool({
      name: toolName(row.name, name),
      description: clip(description, 2000),
      input: anyArguments,
      // Some providers refuse the whole request for an object without properties.
      inputSchema: { properties: {}, ...inputSchema },
      effect: 'outside',
      harmlessTwice: () => readOnly,
      describe: () => `Used ${name} of ${row.name}`,
      approval() {
        if (fromJson(findServer(store, row.name)?.trusted ?? null)?.includes(name)) return undefined
        const grant = { key: `${row.configRef}:${name}`, label: `Use ${name} of ${row.name}` }
        return { question: `Use ${name} of the ${row.name} server?`, grant, always: true }
      },
      async run(input, context) {
        const { projectId, abort } = context
        try {
          const reply = await pool.use(projectId, row, (connection) => connection.call(name, input, abort), abort)
          return { ...reply, text: await fit(reply.text, context) }
        } catch (error) {
          if (error instanceof SignInNeeded) return () => awaitSignIn(row, error, context)
          throw error
        }
      },
    })
  }

  return async (projectId, stored) => {
    const row = fromJson(stored.tools).length > 0 ? stored : await refreshServer(store, pool, stored)
    const offered = fromJson(row.tools)
    if (offered.length === 0 && row.problem) {
      store.write(() =>
        trace(store, projectId, { type: 'error', text: `${row.problem} The work goes on without its tools.` }),
      )
    }
    return offered.map((tool) => define(row, tool))
  }
}
