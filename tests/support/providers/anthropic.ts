import { eventsTo, type Provider, type Said, signatureOf, textIn, valuesOf } from './provider.ts'

/** A thinking block is bound to the system prompt, the tools and the messages before it. */
const bound = ({ system, tools, messages }: any, end?: number) => signatureOf([system, tools, messages.slice(0, end)])

const isSearch = (tool: any) => tool.type === 'web_search_20250305'

export const anthropic: Provider = {
  kind: 'anthropic',
  model: 'claude-opus-5-5',
  path: /^\/v1\/messages$/,
  pages: ({ model, contextTokens, outputTokens }) => ({
    '/v1/models': { data: [{ id: model, max_input_tokens: contextTokens, max_tokens: outputTokens }] },
  }),
  read: (body) => ({
    model: body.model,
    messages: [
      { role: 'system', text: textIn(body.system) },
      ...body.messages.flatMap(({ role, content }: any): Said[] => {
        const of = (type: string) => content.filter((block: any) => block.type === type)
        const results = of('tool_result').map((block: any) => ({
          role: 'tool',
          text: textIn(block.content),
          ids: [block.tool_use_id],
        }))
        const own = { role, text: textIn(content), ids: of('tool_use').map((block: any) => block.id) }
        return results.length === content.length ? results : [...results, own]
      }),
    ],
    mostSearches: body.tools?.some(isSearch) ? (body.tools.find(isSearch).max_uses ?? Infinity) : 0,
    tools: (body.tools ?? [])
      .filter((tool: any) => !isSearch(tool))
      .map((tool: any) => ({ name: tool.name, schema: tool.input_schema })),
    pictures: valuesOf(body.messages, 'source').flatMap(({ media_type: type, data }) => (data ? { type, data } : [])),
    limit: body.max_tokens,
  }),
  objection(body, { messages }, { contextTokens, outputTokens }, inputTokens) {
    if (body.max_tokens > outputTokens) return `max_tokens: ${body.max_tokens} > ${outputTokens}, the maximum allowed`
    if (inputTokens > contextTokens) return `prompt is too long: ${inputTokens} tokens > ${contextTokens} maximum`
    if (body.thinking?.budget_tokens >= body.max_tokens) return '`thinking.budget_tokens` is not below the limit'
    if (messages.at(-1)?.role === 'assistant') return 'This model does not support assistant message prefill.'
    for (const [at, { content }] of body.messages.entries()) {
      if (content.length === 0 || content.some((block: any) => block.text?.trim() === ''))
        return `messages.${at}: content must be non-empty`
      const isStale = content.some((block: any) => block.type === 'thinking' && block.signature !== bound(body, at))
      if (isStale && /-5-\d/.test(body.model.replace(/-4-.*/, '')))
        return `messages.${at}: The block is bound to a different conversation.`
    }
    return undefined
  },
  async write(response, { thinking, searches, text, calls, finish, usage }, body) {
    const send = eventsTo(response)
    let index = 0
    function block(start: object, ...deltas: object[]) {
      send({ type: 'content_block_start', index, content_block: start })
      for (const delta of deltas) send({ type: 'content_block_delta', index, delta })
      send({ type: 'content_block_stop', index: index++ })
    }
    send({ type: 'message_start', message: { id: 'm', role: 'assistant', usage: { input_tokens: usage?.input } } })
    if (thinking) {
      const signature = { type: 'signature_delta', signature: bound(body) }
      block({ type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking }, signature)
    }
    for (const found of searches) {
      const id = `srvtoolu_${index}`
      const query = { type: 'input_json_delta', partial_json: '{"query":"q"}' }
      block({ type: 'server_tool_use', id, name: 'web_search', input: {} }, query)
      const content = found.map((page) => ({ type: 'web_search_result', ...page, encrypted_content: 'sealed' }))
      block({ type: 'web_search_tool_result', tool_use_id: id, content })
    }
    const pieces = await Array.fromAsync(text, (text) => ({ type: 'text_delta', text }))
    if (pieces.length > 0) block({ type: 'text', text: '' }, ...pieces)
    for (const { id, name, json } of calls)
      block({ type: 'tool_use', id, name, input: {} }, { type: 'input_json_delta', partial_json: json })
    const reason = { length: 'max_tokens', tool_calls: 'tool_use' }[finish] ?? 'end_turn'
    send({ type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: usage?.output } })
    send({ type: 'message_stop' })
    response.end()
  },
}
