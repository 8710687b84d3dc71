import type { LanguageModelV4Message, LanguageModelV4Prompt, SharedV4FileDataData } from '@ai-sdk/provider'
import { picturesIn } from '../pictures.ts'
import type { Message, ModelRequest, Picture, ReplyPart } from '../types.ts'
import type { Quirks } from './quirks.ts'

type Conversation = Pick<ModelRequest, 'system' | 'messages' | 'tools'>
type AssistantPart = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'][number]

type Content = ({ type: 'text'; text: string } | { type: 'file'; mediaType: string; data: SharedV4FileDataData })[]

/** Always one system message, and never two user messages in a row: some chat templates refuse anything else. */
export function toPrompt(conversation: Conversation, quirks: Quirks, isNative: boolean): LanguageModelV4Prompt {
  const { system } = conversation
  const prompt: LanguageModelV4Prompt = system && !quirks.plain ? [{ role: 'system', content: system }] : []
  const messages: Message[] = quirks.plain
    ? [{ role: 'user', text: withToolGuide(conversation) }, ...conversation.messages.map(asPlainText)]
    : isNative
      ? conversation.messages
      : picturesAfterResults(conversation.messages)
  for (const message of joinNeighbours(messages)) {
    if (message.role === 'user') prompt.push({ role: 'user', content: toContent(message) })
    else if (message.role === 'assistant') {
      const parts = message.parts.filter((part) => part.type !== 'reasoning' || !quirks.noReasoningEcho)
      // Providers refuse a message with nothing in it.
      prompt.push({ role: 'assistant', content: parts.length > 0 ? parts.map(toPart) : [{ type: 'text', text: '…' }] })
    } else {
      const output = message.pictures?.length
        ? ({ type: 'content', value: toContent(message) } as const)
        : ({ type: message.failed ? 'error-text' : 'text', value: message.text } as const)
      const result = { type: 'tool-result', toolCallId: message.id, toolName: message.name, output } as const
      const last = prompt.at(-1)
      if (last?.role === 'tool') last.content.push(result)
      else prompt.push({ role: 'tool', content: [result] })
    }
  }
  return prompt
}

function toContent({ text, pictures = [] }: { text: string; pictures?: Picture[] }): Content {
  const shown = pictures.flatMap(({ label, mediaType, base64 }): Content => [
    { type: 'text', text: `\n[Picture: ${label}]` },
    { type: 'file', mediaType, data: { type: 'data', data: base64 } },
  ])
  return [{ type: 'text', text }, ...shown]
}

/** In chat completions a tool's result is only text, so its pictures follow the last result, as the user's. */
function picturesAfterResults(messages: Message[]): Message[] {
  const waiting: Picture[] = []
  return messages.flatMap((message, at): Message[] => {
    if (message.role !== 'tool') return [message]
    const { pictures = [], ...result } = message
    waiting.push(...pictures)
    if (waiting.length === 0 || messages[at + 1]?.role === 'tool') return [result]
    return [result, { role: 'user', text: 'The pictures of those tool results:', pictures: waiting.splice(0) }]
  })
}

function toPart(part: ReplyPart): AssistantPart {
  if (part.type !== 'call') return { type: part.type, text: part.text, providerOptions: part.meta }
  // Servers parse the arguments of earlier calls, so ones that were broken cannot go back as they came.
  const input = typeof part.input === 'object' && part.input !== null ? part.input : {}
  return { type: 'tool-call', toolCallId: part.id, toolName: part.name, input, providerOptions: part.meta }
}

export function joinNeighbours(messages: Message[]): Message[] {
  const joined: Message[] = []
  for (const message of messages) {
    const last = joined.at(-1)
    if (last?.role === 'user' && message.role === 'user') {
      const pictures = [last, message].flatMap(picturesIn<Picture>)
      joined[joined.length - 1] = { role: 'user', text: `${last.text}\n\n${message.text}`, pictures }
    } else if (last?.role === 'assistant' && message.role === 'assistant') {
      joined[joined.length - 1] = { role: 'assistant', parts: [...last.parts, ...message.parts] }
    } else joined.push(message)
  }
  return joined
}

/** The system prompt for a model whose template knows nothing of tools, in the form most open models were taught. */
function withToolGuide({ system, tools }: Omit<Conversation, 'messages'>): string {
  if (tools.length === 0) return system
  const list = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, parameters: inputSchema }),
  )
  return `${system}

You may call these tools:
<tools>
${list.join('\n')}
</tools>

To call one, reply with only this, and wait for the result:
<tool_call>
{"name": <tool name>, "arguments": <arguments as a JSON object>}
</tool_call>
If you need no tool, just answer.`
}

function asPlainText(message: Message): Message {
  if (message.role === 'user') return message
  if (message.role === 'tool')
    return { role: 'user', text: `<tool_response>\n${message.text}\n</tool_response>`, pictures: message.pictures }
  const texts = message.parts.flatMap((part) => {
    if (part.type !== 'call') return part.type === 'text' ? part.text : []
    return `<tool_call>\n{"name": ${JSON.stringify(part.name)}, "arguments": ${JSON.stringify(part.input)}}\n</tool_call>`
  })
  return { role: 'assistant', parts: [{ type: 'text', text: texts.join('\n') }] }
}
