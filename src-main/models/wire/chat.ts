import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible'
import { jsonHeaders } from '../connections/discovery.ts'
import { GARBLED } from '../failures.ts'
import { blocksOf, EPHEMERAL, type MarkedMessage, markShared } from './cache-marks.ts'
import { ChatStream } from './chat-stream.ts'
import { type Quirks, takesCacheMarks } from './quirks.ts'
import { keepDetails, withDetails } from './reasoning-details.ts'
import { withoutLargeBounds } from './schemas.ts'
import { follow, type Speak } from './transport.ts'

interface ChatBody {
  messages?: MarkedMessage[]
  max_tokens?: number
  tools?: { function: { parameters: object } }[]
  response_format?: { json_schema?: { strict: boolean; schema: object } }
}

const providers = new Map<string, OpenAICompatibleChatLanguageModel>()

/**
 * Chat completions. The provider writes the request and reads the finished reply. The stream between the two is
 * gathered here, where it has to be mended anyway: the provider's own way would parse and check each chunk again.
 */
export const speakChat: Speak = async ({ endpoint, quirks, model, options, shared }, transport, reply) => {
  const url = `${endpoint.baseUrl}/chat/completions`
  const provider =
    providers.get(model) ??
    new OpenAICompatibleChatLanguageModel(model, {
      provider: 'compatible.chat',
      supportsStructuredOutputs: true,
      // The provider sends no request itself, so it needs no address.
      url: () => '',
    })
  providers.set(model, provider)

  const { body } = await provider.prepareRequest({ ...options, prompt: withDetails(options.prompt, model) })
  if (takesCacheMarks(model) && !quirks.noCacheMarks) markForCache(body, shared)
  const response = await transport.post(url, jsonHeaders(endpoint), JSON.stringify(streamed(body, quirks)))
  const stream = new ChatStream(reply.arrived)
  const completion = stream.end(await follow(response, (text) => stream.read(text)))
  // The provider's error would quote the reply, whose words must not pass for the server's.
  const result = await provider.convertResponse({ body: completion }).catch(() => undefined)
  if (result) reply.addWhole(result)
  reply.usage &&= { ...reply.usage, ...stream.billed }
  keepDetails(reply.parts, stream.details, model)
  transport.failure = stream.failure ?? (result ? undefined : GARBLED)
  reply.error = transport.failure ?? reply.error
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

/** The first mark lets jobs share the tools and the system prompt, and the last caches this job's turns. */
function markForCache({ messages = [] }: ChatBody, shared: string | undefined): void {
  markShared(messages, shared)
  for (const message of [messages[0], messages.at(-1)]) {
    if (message?.content) Object.assign(blocksOf(message).at(-1) ?? {}, { cache_control: EPHEMERAL })
  }
}
