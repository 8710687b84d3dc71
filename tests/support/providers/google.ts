import { eventsTo, type Provider, type Said, textIn, valuesOf } from './provider.ts'

const SIGNATURE = 'c2lnbmVk'

export const google: Provider = {
  kind: 'google',
  model: 'gemini-3-pro-preview',
  path: /^\/v1\/models\/[^:]+:streamGenerateContent$/,
  pages: ({ model, contextTokens, outputTokens }) => ({
    '/v1/models': {
      models: [
        {
          name: `models/${model}`,
          inputTokenLimit: contextTokens,
          outputTokenLimit: outputTokens,
          supportedGenerationMethods: ['generateContent'],
        },
      ],
    },
  }),
  read: (body, url) => ({
    model: /models\/([^:]+)/.exec(url)![1]!,
    messages: [
      { role: 'system', text: textIn(body.systemInstruction?.parts) },
      ...body.contents.flatMap(({ role, parts }: any): Said[] => {
        const results = parts.flatMap(({ functionResponse: result }: any) =>
          result ? { role: 'tool', text: result.response.content ?? result.response.error, ids: [result.name] } : [],
        )
        const ids = parts.flatMap((part: any) => part.functionCall?.name ?? [])
        const text = textIn(parts.filter((part: any) => !part.thought))
        return results.length > 0 ? results : [{ role: role === 'model' ? 'assistant' : 'user', text, ids }]
      }),
    ],
    tools: (body.tools?.[0].functionDeclarations ?? []).map((tool: any) => ({
      name: tool.name,
      schema: tool.parametersJsonSchema ?? {},
    })),
    pictures: valuesOf(body.contents, 'inlineData').map(({ mimeType: type, data }) => ({ type, data })),
    limit: body.generationConfig?.maxOutputTokens,
  }),
  objection(body, { model, limit = 0, tools }, { contextTokens, outputTokens }, inputTokens) {
    if (limit > outputTokens) return `maxOutputTokens must be at most ${outputTokens}.`
    if (inputTokens > contextTokens)
      return `The input token count (${inputTokens}) exceeds the maximum number of tokens allowed (${contextTokens}).`
    if (tools.length > 0 && body.generationConfig?.responseMimeType)
      return 'Function calling with a response mime type is unsupported.'
    const firstCalls = body.contents.flatMap(({ parts }: any) => parts.find((part: any) => part.functionCall) ?? [])
    const isUnsigned = firstCalls.some((part: any) => part.thoughtSignature !== SIGNATURE)
    return model.startsWith('gemini-3') && isUnsigned && 'Function call is missing a thought_signature.'
  },
  async write(response, { thinking, text, calls, finish, usage }) {
    const usageMetadata = { promptTokenCount: usage?.input, candidatesTokenCount: usage?.output }
    const send = (parts: object[], finishReason?: string) =>
      eventsTo(response)({ candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata })
    if (thinking) send([{ text: thinking, thought: true }])
    for await (const piece of text) send([{ text: piece }])
    // Gemini sends a call only whole, and calls one that was cut off malformed.
    if (calls.some(({ isCut }) => isCut) || finish === 'malformed') send([], 'MALFORMED_FUNCTION_CALL')
    else {
      const parts = calls.map(({ name, json }, at) => ({
        functionCall: { name, args: JSON.parse(json) },
        thoughtSignature: at === 0 ? SIGNATURE : undefined,
      }))
      send(parts, finish === 'length' ? 'MAX_TOKENS' : 'STOP')
    }
    response.end()
  },
}
