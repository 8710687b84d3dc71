import { eventsTo, fromDataUrl, type Provider, type Said, textIn, valuesOf } from './provider.ts'

export const openAi: Provider = {
  kind: 'openai',
  model: 'gpt-5',
  path: /^\/v1\/responses$/,
  pages: ({ model }) => ({ '/v1/models': { data: [{ id: model }] } }),
  read(body) {
    const messages: Said[] = []
    for (const item of body.input) {
      const last = messages.at(-1)
      if (item.type === 'function_call_output')
        messages.push({ role: 'tool', text: textIn(item.output), ids: [item.call_id] })
      else if (item.role) messages.push({ role: item.role.replace('developer', 'system'), text: textIn(item.content) })
      else if (item.type !== 'function_call') continue
      else if (last?.role === 'assistant') last.ids = [...(last.ids ?? []), item.call_id]
      else messages.push({ role: 'assistant', text: '', ids: [item.call_id] })
    }
    const isSearch = (tool: any) => tool.type === 'web_search'
    const mostSearches = body.tools?.some(isSearch) ? (body.max_tool_calls ?? Infinity) : 0
    const tools = (body.tools ?? [])
      .filter((tool: any) => !isSearch(tool))
      .map((tool: any) => ({ name: tool.name, schema: tool.parameters }))
    const pictures = valuesOf(body.input, 'image_url').map(fromDataUrl)
    return { model: body.model, messages, pictures, tools, limit: body.max_output_tokens, mostSearches }
  },
  objection(body, { limit = 16, mostSearches }, { contextTokens, outputTokens }, inputTokens) {
    if (limit > outputTokens) return `max_output_tokens is too large. This model supports at most ${outputTokens}.`
    if (limit < 16) return 'The output limit is below its minimum.'
    if (inputTokens > contextTokens) return 'Your input exceeds the context window of this model.'
    if (mostSearches && body.reasoning?.effort === 'minimal') return 'web_search cannot be used with this effort.'
    const isStored = (item: any) =>
      item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content)
    return body.input.some(isStored) && 'Item not found. Items are not persisted when `store` is set to false.'
  },
  async write(response, { thinking, searches, text, calls, finish, usage }, body) {
    const send = eventsTo(response)
    let index = 0
    function output(item: object, ...events: object[]) {
      send({ type: 'response.output_item.added', output_index: index, item })
      for (const event of events) send({ output_index: index, ...event })
      send({ type: 'response.output_item.done', output_index: index++, item })
    }
    send({ type: 'response.created', response: { id: 'r', created_at: 1, model: body.model } })
    if (thinking) output({ type: 'reasoning', id: `rs_${body.input.length}`, encrypted_content: 'sealed' })
    for (const found of searches) {
      const isIncluded = body.include?.includes('web_search_call.action.sources')
      const sources = isIncluded ? found.map(({ url }) => ({ type: 'url', url })) : undefined
      output({ type: 'web_search_call', id: `ws_${index}`, status: 'completed', action: { type: 'search', sources } })
    }
    const id = `msg_${body.input.length}`
    const pieces = await Array.fromAsync(text, (delta) => ({ type: 'response.output_text.delta', item_id: id, delta }))
    if (pieces.length > 0) output({ type: 'message', id }, ...pieces)
    for (const { id, name, json, isCut } of calls) {
      const status = isCut ? 'incomplete' : 'completed'
      output({ type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: json, status })
    }
    const isCut = finish === 'length'
    send({
      type: isCut ? 'response.incomplete' : 'response.completed',
      response: {
        incomplete_details: isCut ? { reason: 'max_output_tokens' } : null,
        usage: { input_tokens: usage?.input, output_tokens: usage?.output },
      },
    })
    response.end()
  },
}
