import type { LanguageModelV4CallOptions, LanguageModelV4Message } from '@ai-sdk/provider'
import { parseJson } from '../../net/http.ts'
import { ownRoot } from '../connections/address.ts'
import { jsonHeaders } from '../connections/discovery.ts'
import type { OllamaModel } from '../connections/ollama.ts'
import { classify, GARBLED } from '../failures.ts'
import { newCallId } from './parts.ts'
import type { ReplyBuilder } from './reply.ts'
import { withoutLargeBounds } from './schemas.ts'
import { follow, type Speak } from './transport.ts'

interface Line {
  message?: {
    content?: string
    thinking?: string
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[]
  }
  done?: boolean
  done_reason?: string
  prompt_eval_count?: number
  eval_count?: number
  error?: unknown
}

/** Ollama's own API. Its compatible one cannot set the context, and so runs most models at 4,096 tokens. */
export const speakOllama: Speak = async ({ endpoint, quirks, model, options }, transport, reply) => {
  const { responseFormat: format, tools } = options
  const body = {
    model,
    messages: options.prompt.flatMap(toMessages),
    tools: tools?.flatMap((tool) => {
      if (tool.type !== 'function') return []
      const { name, description, inputSchema } = tool
      return { type: 'function', function: { name, description, parameters: withoutLargeBounds(inputSchema) } }
    }),
    format: format?.type === 'json' ? format.schema && withoutLargeBounds(format.schema) : undefined,
    think: thinkOption(options.reasoning, quirks.ollama?.thinking),
    // Otherwise Ollama drops what does not fit, without a word.
    truncate: false,
    shift: false,
    options: {
      num_ctx: quirks.ollama?.contextTokens,
      num_predict: options.maxOutputTokens,
      temperature: options.temperature,
    },
  }
  const url = `${ownRoot(endpoint.baseUrl)}/api/chat`
  const response = await transport.post(url, jsonHeaders(endpoint), JSON.stringify(body))

  const hasEnded = (): boolean => reply.finish !== undefined || transport.failure !== undefined
  function read(text: string): void {
    if (hasEnded() || text.trim() === '') return
    const line = parseJson(text) as Line | undefined
    if (line && !line.error) addLine(line, reply)
    else transport.failure = line ? classify(undefined, text) : GARBLED
  }
  let unfinished = ''
  const cause = await follow(response, (text) => {
    const lines = (unfinished + text).split('\n')
    unfinished = lines.pop() ?? ''
    lines.forEach(read)
    return hasEnded()
  })
  if (cause) transport.failure = { kind: 'dropped', detail: cause }
  else read(unfinished)
}

function addLine({ message = {}, ...line }: Line, reply: ReplyBuilder): void {
  if (message.thinking) reply.addStreamed({ type: 'reasoning-delta', id: '', delta: message.thinking })
  if (message.content) reply.addStreamed({ type: 'text-delta', id: '', delta: message.content })
  for (const { id, function: call } of message.tool_calls ?? []) {
    const input = JSON.stringify(call.arguments ?? {})
    reply.arrived('', input)
    reply.addStreamed({ type: 'tool-call', toolCallId: id || newCallId(), toolName: call.name, input })
  }
  if (!line.done) return
  reply.finish = line.done_reason === 'length' ? 'length' : 'stop'
  if (line.prompt_eval_count) reply.usage = { input: line.prompt_eval_count, cached: 0, output: line.eval_count ?? 0 }
}

function thinkOption(
  effort: LanguageModelV4CallOptions['reasoning'],
  thinking: OllamaModel['thinking'] | undefined,
): boolean | string | undefined {
  if (effort === undefined || thinking === 'none') return undefined
  if (thinking === 'levels') return effort === 'none' ? 'low' : effort
  return effort !== 'none' && effort !== 'low'
}

function toMessages(message: LanguageModelV4Message): object[] {
  if (message.role === 'system') return [message]
  const parts = [...message.content]
  if (message.role === 'tool') {
    return parts.flatMap((part) => {
      if (part.type !== 'tool-result' || !('value' in part.output)) return []
      return { role: 'tool', content: part.output.value, tool_name: part.toolName, tool_call_id: part.toolCallId }
    })
  }
  const joined = (type: 'text' | 'reasoning'): string =>
    parts.map((part) => (part.type === type ? part.text : '')).join('')
  const calls = parts.flatMap((part) =>
    part.type === 'tool-call' ? { id: part.toolCallId, function: { name: part.toolName, arguments: part.input } } : [],
  )
  const images = parts.flatMap((part) => (part.type === 'file' && part.data.type === 'data' ? [part.data.data] : []))
  return [
    {
      role: message.role,
      content: joined('text'),
      images: images.length > 0 ? images : undefined,
      thinking: joined('reasoning') || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ]
}
