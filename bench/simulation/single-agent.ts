import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt, LanguageModelV4ToolCallPart } from '@ai-sdk/provider'
import { BRIEF, NOTES_REQUEST } from './policy.ts'
import { CHARS_PER_TOKEN, CONTEXT_TOKENS } from './provider.ts'

// One competent agent loop. It is told the files' names, makes its calls in parallel and gets each file whole.
// Its prompt only grows at the end, so the cache serves it, until notes take the place of what it has read.

const SYSTEM = 'You are a careful assistant. Do what the user asks with your tools, and invent no facts.'
const FULL_CHARS = CONTEXT_TOKENS * CHARS_PER_TOKEN * 0.7

/** Gives the report that it wrote. */
export async function runSingleAgent(
  url: string,
  files: Map<string, string>,
  tools: LanguageModelV4FunctionTool[],
): Promise<string> {
  const model = createOpenAICompatible({ name: 'bench', baseURL: url, includeUsage: true })('main')
  const fromUser = (text: string): LanguageModelV4Prompt[number] => ({
    role: 'user',
    content: [{ type: 'text', text }],
  })
  const kept: LanguageModelV4Prompt = [
    { role: 'system', content: SYSTEM },
    fromUser([BRIEF, ...files.keys()].join('\n')),
  ]
  const unread = new Set(files.keys())
  let recent: LanguageModelV4Prompt = []
  let report = ''

  async function ask(): Promise<{ text: string; calls: LanguageModelV4ToolCallPart[] }> {
    const reply = { text: '', calls: [] as LanguageModelV4ToolCallPart[] }
    for await (const part of (await model.doStream({ prompt: [...kept, ...recent], tools })).stream) {
      if (part.type === 'text-delta') reply.text += part.delta
      if (part.type === 'tool-call') reply.calls.push({ ...part, input: JSON.parse(part.input) })
    }
    return reply
  }

  function use({ toolName, input }: LanguageModelV4ToolCallPart): string {
    const { path, content } = input as { path: string; content: string }
    if (toolName === 'files_read') return unread.delete(path) ? files.get(path)! : 'It has been read already.'
    report = content
    return `Wrote ${path}.`
  }

  for (let { calls } = await ask(); calls.length > 0; { calls } = await ask()) {
    const results = calls.map((call) => ({
      type: 'tool-result' as const,
      toolCallId: call.toolCallId,
      toolName: call.toolName,
      output: { type: 'text' as const, value: use(call) },
    }))
    recent.push({ role: 'assistant', content: calls }, { role: 'tool', content: results })
    if (unread.size === 0 || JSON.stringify([kept, recent]).length < FULL_CHARS) continue
    // Earlier notes stay as they are, so none is paid for twice.
    recent.push(fromUser(NOTES_REQUEST))
    kept.push(fromUser(`Your notes so far:\n${(await ask()).text}`))
    recent = []
  }
  return report
}
