import type { ServerResponse } from 'node:http'
import { type Answer, eventsTo, fromDataUrl, type Provider, signatureOf, textIn, valuesOf } from './provider.ts'

async function write(response: ServerResponse, answer: Answer, body: any, thinkingDeltas: object[]) {
  const send = (chunk: object) => eventsTo(response)({ id: 'c', created: 1, model: body.model, ...chunk })
  const delta = (delta: object, finish: string | null = null) =>
    send({ choices: [{ index: 0, delta, finish_reason: finish }] })
  delta({ role: 'assistant', content: '' })
  if (answer.thinking) thinkingDeltas.forEach((each) => delta(each))
  for await (const content of answer.text) delta({ content })
  for (const [index, { id, name, json }] of answer.calls.entries()) {
    delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] })
  }
  delta({}, answer.finish)
  if (answer.usage) {
    const { input, output, cached = 0 } = answer.usage
    const details = { cached_tokens: cached }
    send({ choices: [], usage: { prompt_tokens: input, completion_tokens: output, prompt_tokens_details: details } })
  }
  response.end('data: [DONE]\n\n')
}

const modalities = (sees: boolean | undefined) =>
  sees === undefined ? {} : { architecture: { input_modalities: sees ? ['text', 'image'] : ['text'] } }

/** Any server that speaks chat completions, and tells nothing about itself. */
export const compatible: Provider = {
  kind: 'compatible',
  model: 'scripted',
  path: /^\/v1\/chat\/completions$/,
  pages: ({ model, sees }) => ({ '/v1/models': { data: [{ id: model, ...modalities(sees) }] } }),
  read: (body) => ({
    model: body.model,
    messages: body.messages.map(({ role, content, tool_calls: calls, tool_call_id: id }: any) => ({
      role,
      text: textIn(content),
      ids: id ? [id] : calls?.map((call: any) => call.id),
    })),
    tools: (body.tools ?? []).map((tool: any) => ({ name: tool.function.name, schema: tool.function.parameters })),
    pictures: valuesOf(body.messages, 'image_url').map(({ url }) => fromDataUrl(url)),
    limit: body.max_tokens ?? body.max_completion_tokens,
  }),
  objection: ({ messages }) =>
    messages.some((message: any) => message.role !== 'user' && valuesOf(message, 'image_url').length > 0) &&
    "Image URLs are only allowed for messages with role 'user'.",
  write: (response, answer, body) => write(response, answer, body, [{ reasoning_content: answer.thinking }]),
}

/** What a signature binds: for Claude all that came before, and for Gemini nothing. */
function bound(body: any, end?: number) {
  const before = body.messages.slice(0, end).map((message: any) => ({ ...message, content: textIn(message.content) }))
  return signatureOf(body.model.includes('claude') ? [body.tools, before] : body.model)
}

export const openRouter = (model: string): Provider => ({
  ...compatible,
  model,
  pages: ({ contextTokens, outputTokens, sees }) => ({
    '/v1/models': {
      data: [
        {
          id: model,
          ...modalities(sees),
          context_length: contextTokens,
          pricing: { prompt: '0.000001', completion: '0.000002' },
          top_provider: { context_length: contextTokens, max_completion_tokens: outputTokens },
        },
      ],
    },
  }),
  objection(body, asked, served, inputTokens) {
    const [{ limit = 0 }, { contextTokens, outputTokens }] = [asked, served]
    if (limit > outputTokens) return `max_tokens must be at most ${outputTokens}`
    if (inputTokens + limit > contextTokens) return `This endpoint's maximum context length is ${contextTokens} tokens.`
    for (const [at, { tool_calls: calls, reasoning_details: details }] of body.messages.entries()) {
      if (model.includes('gemini') && calls && !details) return 'Function call is missing a thought_signature.'
      if (details && (details.length > 1 || details[0].signature !== bound(body, at) || !details[0].text))
        return 'Invalid signature in thinking block.'
    }
    return compatible.objection(body, asked, served, inputTokens)
  },
  error: (message, code) => ({
    error: { code, message: 'Provider returned error', metadata: { raw: JSON.stringify({ error: { message } }) } },
  }),
  write(response, answer, body) {
    const detail = (fields: object) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] })
    const halves = [answer.thinking.slice(0, 2), answer.thinking.slice(2)]
    return write(response, answer, body, [
      ...halves.map((text) => ({ reasoning: text, ...detail({ text }) })),
      detail({ signature: bound(body) }),
    ])
  },
})
