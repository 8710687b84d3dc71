import type { Exchange } from '../backend.ts'
import type { OllamaModel } from '../connections/ollama.ts'
import type { Failure } from '../failures.ts'
import { USUAL_OUTPUT } from '../money/allowance.ts'
import { picturesIn } from '../pictures.ts'

/** What a server has turned out to need for one model. */
export interface Quirks {
  noSchema?: boolean
  /** Only alternating user and assistant text, with the tools described in the prompt. */
  plain?: boolean
  /** It takes a grammar of llama.cpp's in place of a schema. */
  takesGrammar?: boolean
  /** It is called through Ollama's own API, which takes the context to run with. */
  ollama?: { contextTokens: number; thinking: OllamaModel['thinking'] | undefined }
  noCacheMarks?: boolean
  noStreamOptions?: boolean
  noReasoningEcho?: boolean
  noReasoningEffort?: boolean
  noTemperature?: boolean
  maxCompletionTokens?: boolean
  outputTokens?: number
  contextTokens?: number
  /** It has taken a picture, or refused one. */
  sees?: boolean
  mostPictures?: number
}

type Switch = Exclude<keyof Quirks, 'outputTokens' | 'contextTokens' | 'ollama' | 'sees' | 'mostPictures'>

/** Claude under its name at OpenRouter and other gateways, which cache only what a request marks. */
export const takesCacheMarks = (model: string): boolean => /(^~?|\/)anthropic\//.test(model)

const OBJECTIONS: [Switch, RegExp, applies?: (exchange: Exchange) => boolean][] = [
  ['noSchema', /response[_ ]?(format|schema)|json[_ ]?(schema|object|mode)|schema|grammar|structured/i, sendsSchema],
  [
    'plain',
    /must alternate|alternate between|system (role|message)s? (is |are )?not supported|unexpected role|not support tools|tool (use|calling) is not supported|enable-auto-tool-choice|requires --jinja/i,
  ],
  ['noCacheMarks', /cache_control/],
  ['noStreamOptions', /stream_options|include_usage/],
  // DeepSeek's complaint is the opposite one: that it is missing.
  ['noReasoningEcho', /^(?!.*(missing|must be passed)).*reasoning_content/is],
  ['noReasoningEffort', /reasoning[_. ]?effort|not support thinking/i, ({ model }) => model.reasoning !== undefined],
  ['noTemperature', /temperature/i, ({ model }) => model.temperature !== undefined],
  ['maxCompletionTokens', /(use|instead).{0,20}max_completion_tokens/i],
]

/** With tools on offer, many servers refuse a schema or let it forbid every call. */
export function sendsSchema({ schema, tools }: Pick<Exchange, 'schema' | 'tools'>): boolean {
  return schema !== undefined && tools.length === 0
}

export const hasPictures = ({ messages }: Exchange): boolean => messages.some((one) => picturesIn(one).length > 0)

/** The change that answers a server's objection to a request sent with `used`, if there is one left to try. */
export function adapt(failure: Failure, used: Quirks, exchange: Exchange): Quirks | undefined {
  const { outputLimit, size, facts } = exchange
  // Where the limit is most of the request, a server that names no size is taken to object to the limit.
  const isMostlyOutput = outputLimit > Math.max(USUAL_OUTPUT, size.likely)
  if (failure.kind === 'overflow' && !failure.contextTokens && isMostlyOutput) return { outputTokens: USUAL_OUTPUT }
  // A chat template's objection arrives as a server error.
  if (failure.kind !== 'refused' && failure.kind !== 'server') return undefined
  const { detail } = failure
  if (used.ollama && /more system memory|out of memory/i.test(detail) && facts.contextTokens > 4096) {
    return { contextTokens: Math.floor(facts.contextTokens / 2) }
  }
  if (hasPictures(exchange) && /image|vision|multi-?modal|mmproj/i.test(detail)) {
    const most = Number(/(?:at most|up to|maximum of) (\d+) image/i.exec(detail)?.[1])
    return most > 0 && most < facts.mostPictures ? { mostPictures: most } : { sees: false }
  }
  const objection = OBJECTIONS.find(
    ([name, pattern, applies]) => !used[name] && pattern.test(detail) && (applies?.(exchange) ?? true),
  )
  if (objection) return { [objection[0]]: true }
  if (!/max(imum)?[_ ]?((new|output|completion)[_ ]?)?tokens/i.test(detail)) {
    // A server that knows nothing of pictures objects only to the shape of the message.
    return failure.kind === 'refused' && facts.sight === 'unknown' && hasPictures(exchange)
      ? { sees: false }
      : undefined
  }
  const allowed = Number(
    /(?:at most|or equal to|<=|\[1,|maximum(?: value)?(?: is| of)?|>) `?(\d{3,})/i.exec(detail)?.[1],
  )
  if (allowed < outputLimit) return { outputTokens: allowed }
  // A refusal costs nothing, so a limit that the server does not name is found by halving.
  return outputLimit > 4096 ? { outputTokens: 2 ** Math.ceil(Math.log2(outputLimit) - 1) } : undefined
}
