import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import { jsonrepair } from 'jsonrepair'
import { z } from 'zod'
import { parseJson } from '../../net/http.ts'

type Tools = LanguageModelV4FunctionTool[]

export interface TextCall {
  name: string
  input: unknown
}

/** The parsed arguments, or the text where they cannot be repaired. */
export function parseArguments(text: string): unknown {
  if (text.trim() === '') return {}
  const parsed = parseJson(text) ?? repaired(text)
  // Some servers encode them twice.
  const input = typeof parsed === 'string' ? parseJson(parsed) : parsed
  return typeof input === 'object' && input !== null && !Array.isArray(input) ? input : text
}

function repaired(text: string): unknown {
  try {
    const parsed: unknown = JSON.parse(jsonrepair(text))
    // Closing a string that was cut off would pass half a file for a whole one.
    return endsInsideString(text) || hasStrayBackslash(text) ? undefined : parsed
  } catch {
    return undefined
  }
}

const endsInsideString = (text: string): boolean => text.replace(/\\./gs, '').split('"').length % 2 === 0

/** The repair would drop it, and so change a pattern, a formula or a path. */
const hasStrayBackslash = (text: string): boolean => text.replace(/\\["'\\/bfnrtu]/g, '').includes('\\')

/** Splits off the thinking that a server left in the text, with both of its tags or only the closing one. */
export function splitThinking(text: string): { thinking: string; text: string } {
  const opening = /^\s*<think>/.exec(text)?.[0] ?? ''
  const end = text.indexOf('</think>')
  if (end < 0) return opening ? { thinking: text.slice(opening.length).trim(), text: '' } : { thinking: '', text }
  const thinking = text.slice(opening.length, end)
  const isMention = !opening && (thinking.includes('<think>') || /[`"']$/.test(thinking))
  if (isMention) return { thinking: '', text }
  return { thinking: thinking.trim(), text: text.slice(end + '</think>'.length).trimStart() }
}

const CODE_OR_CALL =
  /```[^]*?(?:```|$)|`[^`\n]*`|<tool_call>([^]*?)(?:<\/tool_call>|$)|(<function=[^]*?(?:<\/function>|$))/g

/** Finds the calls that a model wrote as text. One that is only quoted, in code or amid prose, is none. */
export function findCalls(text: string, tools: Tools): { text: string; calls: TextCall[] } {
  const bare = /^(?:```(?:json)?|\[TOOL_CALLS\]|<\|python_tag\|>)?\s*([{[][^]*[}\]])\s*(?:```)?$/.exec(text.trim())?.[1]
  if (bare) {
    const calls = jsonCalls(bare)
    if (calls.length > 0 && calls.every((call) => tools.some(({ name }) => name === call.name)))
      return { text: '', calls }
  }
  const calls: TextCall[] = []
  const rest = text.replace(CODE_OR_CALL, (match, tagged?: string, untagged?: string) => {
    const body = (tagged ?? untagged)?.trim()
    if (!body) return match
    const found = body.startsWith('<function=') ? xmlCall(body, tools) : jsonCalls(body)
    // A call that cannot be read is still one: the model is told so, where it would otherwise pass for the answer.
    const name = /"name":\s*"([\w.-]+)"/.exec(body)?.[1]
    if (found.length === 0 && name) found.push({ name, input: body })
    calls.push(...found)
    return found.length > 0 ? '' : match
  })
  return { text: calls.length > 0 ? rest.trim() : text, calls }
}

const given = z.union([z.string(), z.record(z.string(), z.unknown())])
const jsonCall = z.union([
  z.object({ name: z.string(), arguments: given }),
  z
    .object({ name: z.string(), parameters: given })
    .transform(({ name, parameters }) => ({ name, arguments: parameters })),
])
const jsonCallList = z.array(z.union([jsonCall, z.object({ function: jsonCall }).transform((call) => call.function)]))

function jsonCalls(text: string): TextCall[] {
  const calls = jsonCallList.safeParse([parseJson(text) ?? repaired(text)].flat()).data ?? []
  return calls.map(({ name, arguments: input }) => ({
    name,
    input: typeof input === 'string' ? parseArguments(input) : input,
  }))
}

/** `<function=name>` around either JSON or `<parameter=key>` elements. */
function xmlCall(text: string, tools: Tools): TextCall[] {
  const [, name, body = ''] = /^<function=([\w.-]+)>([^]*?)(?:<\/function>|$)/.exec(text) ?? []
  if (!name) return []
  if (!body.includes('<parameter=')) return [{ name, input: parseArguments(body) }]
  const properties = tools.find((tool) => tool.name === name)?.inputSchema.properties
  const elements = [...body.matchAll(/<parameter=([\w.-]+)>\n?([^]*?)\n?(<\/parameter>|$)/g)]
  if (elements.some(([, , , closing]) => !closing)) return [{ name, input: body }]
  const entries = elements.map(([, key = '', value = '']) => {
    const schema = properties?.[key]
    return [key, typeof schema === 'object' && schema.type === 'string' ? value : (parseJson(value) ?? value)]
  })
  return [{ name, input: Object.fromEntries(entries) }]
}
