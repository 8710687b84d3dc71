import { createHash } from 'node:crypto'
import type { Exchange } from '../backend.ts'
import type { Message, ReplyPart } from '../types.ts'

// Current Claude models bind each thinking block to all that came before it, and refuse a request in which any of
// that has changed. So each block is stored with a fingerprint of its request, and goes back only while that holds.
// Anthropic's own option to drop such blocks exists neither in every thinking mode nor through other servers.

/** Up to Claude 4, blocks are not bound, and a turn that called a tool must keep its thinking. */
export const bindsThinking = (model: string): boolean =>
  /claude/i.test(model) && !/claude-([a-z]+-)?[34](?!\d)/i.test(model)

/** The messages without the thinking that no longer matches, and the fingerprint of the request that they make. */
export function withoutStaleThinking(exchange: Exchange): { messages: Message[]; fingerprint: string } {
  const { model, system, tools, schema } = exchange
  const hash = createHash('sha256').update(JSON.stringify([model.model, system, tools, schema]))
  const fingerprint = (): string => hash.copy().digest('base64url').slice(0, 16)
  const messages = exchange.messages.map((message): Message => {
    if (message.role !== 'assistant') {
      hash.update(JSON.stringify(message))
      return message
    }
    const current = fingerprint()
    const parts = message.parts.filter((part) => part.type !== 'reasoning' || part.meta?.muster?.boundTo === current)
    hash.update(JSON.stringify(parts))
    return { role: 'assistant', parts }
  })
  return { messages, fingerprint: fingerprint() }
}

export function bindThinking(parts: ReplyPart[], boundTo: string): ReplyPart[] {
  return parts.map((part) =>
    part.type === 'reasoning' ? { ...part, meta: { ...part.meta, muster: { boundTo } } } : part,
  )
}
