import { z } from 'zod'
import { MusterError } from '../../../contract/errors.ts'
import { clip } from '../../../contract/format.ts'
import { defineTool, type Tool } from '../../../tools/tool.ts'
import { BYTES_PER_TOKEN } from '../context.ts'
import { declareTool } from '../tool-schema.ts'

/** Each turn pays for every tool that it declares, and models choose badly among many. */
const MOST_DECLARED = 40
const CONTEXT_SHARE = 0.1
const MOST_FOUND = 5
/** Words are compared by their starts, so that "invoices" finds "invoice". */
const STEM_CHARS = 5

function stemsOf(text: string): Set<string> {
  const words = text.replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').match(/[\p{L}\p{N}]+/gu) ?? []
  return new Set(words.map((word) => word.toLowerCase().replace(/s$/, '').slice(0, STEM_CHARS)))
}

/** The tools that match a query, best first. A rare word counts for more, and a word in the name counts double. */
function ranked(tools: Tool[], query: string): Tool[] {
  const named = tools.filter(({ name }) => query.split(/[\s,]+/).includes(name))
  if (named.length > 0) return named
  const all = tools.map((tool) => ({ tool, name: stemsOf(tool.name), text: stemsOf(tool.description), score: 0 }))
  for (const stem of stemsOf(query)) {
    const matches = all.filter(({ name, text }) => name.has(stem) || text.has(stem))
    for (const match of matches)
      match.score += Math.log(1 + all.length / matches.length) * (match.name.has(stem) ? 2 : 1)
  }
  return all
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool)
}

/**
 * Where the tools of MCP servers are many, or large for the model's context, two others stand in for them: one finds
 * them, and one calls them under their own approval rules. What is declared never changes, so the cache keeps working.
 */
export function withFindableTools(tools: Tool[], contextTokens: number): Tool[] {
  const findable = tools.filter(({ name }) => name.startsWith('mcp__'))
  const roomBytes = contextTokens * BYTES_PER_TOKEN * CONTEXT_SHARE
  const bytes = findable.reduce((sum, tool) => sum + declareTool(tool).size, 0)
  if (findable.length <= MOST_DECLARED && bytes <= roomBytes) return tools

  // The servers take turns, so that a list that is cut short still shows each of them.
  const servers = Map.groupBy(findable, ({ name }) => name.split('__')[1])
  const names = [...servers.values()]
    .flatMap((own) => own.map(({ name }, place) => ({ name, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name)
  const sample = clip(names.join(', '), Math.min(2000, roomBytes / 2))

  return [
    ...tools.filter((tool) => !findable.includes(tool)),
    defineTool({
      name: 'tools_find',
      description: `Search ${findable.length} further tools, by a name or by a few words on what you need. It gives the best matches with their arguments, to use through tools_call. Among them are: ${sample}`,
      input: z.object({ query: z.string().trim().min(1).max(400) }),
      effect: 'read',
      describe: ({ query }) => `Looked for tools for "${clip(query, 200)}"`,
      run({ query }, { pageChars }) {
        const found = ranked(findable, query).slice(0, MOST_FOUND)
        const lines = found.map((tool) => JSON.stringify(declareTool(tool).declaration))
        while (lines.length > 1 && lines.join('\n').length > pageChars) lines.pop()
        return { text: lines.join('\n') || clip(`No tool matches. The tools are: ${names.join(', ')}`, pageChars) }
      },
    }),
    defineTool({
      name: 'tools_call',
      description: 'Call a tool that tools_find has given.',
      input: z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) }),
      forwards(call) {
        const tool = findable.find(({ name }) => name === call.name)
        return tool && { tool, input: call.arguments }
      },
      // The rest is reached only by a call that names no tool.
      effect: 'read',
      describe: ({ name }) => `Tried to use ${name}`,
      run({ name }) {
        throw new MusterError('not_found', `There is no tool "${name}".`, 'Look for it with tools_find.')
      },
    }),
  ]
}
