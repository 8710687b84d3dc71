import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible'
import { LONGEST_REPETITION } from '../built-in/grammar.ts'
import { keyHeaders } from '../connections/discovery.ts'
import { ChatStream, GARBLED } from './chat-stream.ts'
import type { Quirks } from './quirks.ts'
import { follow, type Speak } from './transport.ts'

interface ChatBody {
  max_tokens?: number
  tools?: { function: { parameters: object } }[]
  response_format?: { json_schema?: { strict: boolean; schema: object } }
}

const providers = new Map<string, OpenAICompatibleChatLanguageModel>()

/**
 * Chat completions. The provider writes the request and reads the finished reply. The stream between the two is
 * gathered here, where it has to be mended anyway: the provider's own way would parse and check each chunk again.
 */
export const speakChat: Speak = async ({ endpoint, quirks, model, options }, transport, reply) => {
  const url = `${endpoint.baseUrl}/chat/completions`
  const provider =
    providers.get(model) ??
    new OpenAICompatibleChatLanguageModel(model, {
      provider: 'compatible.chat',
      supportsStructuredOutputs: true,
      // It sends nothing itself.
      url: () => '',
    })
  providers.set(model, provider)

  const { body } = await provider.prepareRequest(options)
  const headers = { 'content-type': 'application/json', 'user-agent': 'Muster', ...keyHeaders(endpoint) }
  const response = await transport.post(url, headers, JSON.stringify(streamed(body, quirks)))
  const stream = new ChatStream(reply.arrived)
  const completion = stream.end(await follow(response, (text) => stream.read(text)))
  // The provider's error would quote the reply, whose words must not pass for the server's.
  const result = await provider.convertResponse({ body: completion }).catch(() => undefined)
  if (result) reply.addWhole(result)
  reply.error = transport.failure = stream.failure ?? (result ? undefined : GARBLED)
}

function streamed(body: ChatBody, quirks: Quirks): object {
  const format = body.response_format?.json_schema
  // A strict schema forbids optional fields.
  if (format) Object.assign(format, { strict: false, schema: withoutLargeBounds(format.schema) })
  for (const tool of body.tools ?? []) tool.function.parameters = withoutLargeBounds(tool.function.parameters)
  return Object.assign(
    body,
    quirks.maxCompletionTokens && { max_tokens: undefined, max_completion_tokens: body.max_tokens },
    { stream: true, stream_options: quirks.noStreamOptions ? undefined : { include_usage: true } },
  )
}

const loosened = new WeakMap<object, object>()

/** One such bound makes llama.cpp drop its whole grammar, without a word, and calls then come out malformed. */
function withoutLargeBounds(schema: object): object {
  const drop = (key: string, value: unknown): unknown =>
    /^max(Length|Items)$/.test(key) && typeof value === 'number' && value > LONGEST_REPETITION ? undefined : value
  const result = loosened.get(schema) ?? (JSON.parse(JSON.stringify(schema, drop)) as object)
  loosened.set(schema, result)
  return result
}
