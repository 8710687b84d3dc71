import { z } from 'zod'
import { MusterError } from '../../../contract/errors.ts'
import { defineTool, type Tool } from '../../../tools/tool.ts'
import { declareTool } from '../tool-schema.ts'

/** OpenAI's limit. Other models choose badly among more. */
const MOST_TOOLS = 128

/**
 * Keeps a job's tools within what providers accept. Past the limit, the last tools of MCP servers are reached through
 * two others, which describe them and call them under their own approval rules.
 */
export function withinToolLimit(tools: Tool[]): Tool[] {
  if (tools.length <= MOST_TOOLS) return tools
  const rest = tools.filter(({ name }) => name.startsWith('mcp__')).slice(MOST_TOOLS - 2 - tools.length)
  function find(name: string): Tool {
    const tool = rest.find((candidate) => candidate.name === name)
    if (!tool) throw new MusterError('not_found', `"${name}" is not among the tools that tools_describe lists.`)
    return tool
  }
  return [
    ...tools.filter((tool) => !rest.includes(tool)),
    defineTool({
      name: 'tools_describe',
      description: `Get the description and arguments of one of these further tools, to use it through tools_call: ${rest.map(({ name }) => name).join(', ')}.`,
      input: z.object({ name: z.string() }),
      effect: 'read',
      describe: ({ name }) => `Looked up ${name}`,
      run: ({ name }) => ({ text: JSON.stringify(declareTool(find(name)).declaration) }),
    }),
    defineTool({
      name: 'tools_call',
      description: 'Call one of the tools that tools_describe lists.',
      input: z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) }),
      effect: 'outside',
      describe: (call) =>
        rest.find(({ name }) => name === call.name)?.describe(call.arguments as never) ?? `Tried to use ${call.name}`,
      approval: (call, context) => find(call.name).approval?.(call.arguments as never, context),
      run: (call, context) => find(call.name).run(call.arguments as never, context),
    }),
  ]
}
