import { compatible } from './chat.ts'
import { type Provider, valuesOf } from './provider.ts'

const DEFAULT_CONTEXT = 4096

export const ollama: Provider = {
  kind: 'compatible',
  model: 'qwen3:14b',
  path: /^\/api\/chat$/,
  pages: (served) => ({
    ...compatible.pages(served),
    '/api/ps': { models: [] },
    '/api/tags': { models: [{ name: served.model, size: 9e9 }] },
    '/api/show': {
      capabilities: ['completion', 'tools', 'thinking', ...(served.sees ? ['vision'] : [])],
      parameters: 'num_ctx 32768',
      model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': served.contextTokens },
    },
  }),
  read: (body, url) => ({
    ...compatible.read(body, url),
    pictures: valuesOf(body.messages, 'images').map((data) => ({ data })),
    limit: body.options?.num_predict,
  }),
  objection(body, { tools }, { contextTokens }, inputTokens) {
    if (typeof body.think === 'string') return `think value "${body.think}" is not supported for this model`
    const calls = body.messages.flatMap((message: any) => message.tool_calls ?? [])
    const shapes = tools.flatMap(({ schema }) => Object.values(schema.properties ?? {}))
    const objects = [...calls.map((call: any) => call.function.arguments), ...shapes]
    if (objects.some((value) => typeof value !== 'object')) return 'json: cannot unmarshal into Go struct field'
    if (body.messages.some((message: any) => typeof message.content !== 'string')) return 'json: cannot unmarshal array'
    const context = Math.min(body.options?.num_ctx ?? DEFAULT_CONTEXT, contextTokens)
    return inputTokens > context && 'the input length exceeds the context length'
  },
  error: (error) => ({ error }),
  async write(response, { thinking, text, calls, finish, usage }) {
    const send = (message: object, rest = {}) =>
      response.write(`${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, ...rest })}\n`)
    if (thinking) send({ thinking })
    for await (const content of text) send({ content })
    // Ollama holds a call back until it is whole.
    for (const { id, name, json, isCut } of calls)
      if (!isCut) send({ tool_calls: [{ id, function: { name, arguments: JSON.parse(json) } }] })
    const reason = finish === 'length' ? 'length' : 'stop'
    send({}, { done: true, done_reason: reason, prompt_eval_count: usage?.input, eval_count: usage?.output })
    response.end()
  },
}
