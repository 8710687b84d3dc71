import type { Price } from '../../contract/models.ts'
import { likelyPictureTokens, mostPictureTokens, picturesIn } from '../pictures.ts'
import type { Message, ModelRequest, Picture } from '../types.ts'

/** `feeUsd` is charged once for the call, beside its tokens. */
export type Rates = Price & { cacheWrite?: number; feeUsd?: number }

/** The rates for a prompt of this many tokens, since long ones cost more with some providers. */
export type Tariff = (inputTokens: number) => Rates

/** `input` includes the tokens that were read from the cache and written to it. */
export interface Usage {
  input: number
  cached: number
  cacheWrite?: number
  output: number
  /** The part of `output` that the server counts outside its output limit. */
  uncounted?: number
  /** How often the provider ran its web search. */
  searches?: number
  /** What the server says that it billed. */
  costUsd?: number
}

export function costOf(price: Rates, { input, cached, cacheWrite = 0, output }: Usage): number {
  const millionths =
    Math.max(0, input - cached - cacheWrite) * price.input +
    cached * (price.cached ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output
  return millionths / 1e6 + (price.feeUsd ?? 0)
}

/** The cost if every input token is billed at the dearest rate that it could be. */
export function worstCost(price: Rates, input: number, output: number): number {
  const dearest = Math.max(price.input, price.cached ?? 0, price.cacheWrite ?? 0)
  return costOf({ input: dearest, output: price.output }, { input, cached: 0, output })
}

/** What chat templates add around a message, and what providers add to a request to explain tools and schemas. */
const MESSAGE_OVERHEAD = 32
const REQUEST_OVERHEAD = 1000

export const likelyTokens = (bytes: number): number => Math.ceil(bytes / 4)

export interface PromptSize {
  likely: number
  /** No tokenizer makes more than one token of a byte. */
  atMost: number
  /** The tokens of the part that the server has counted already. */
  counted: number
  /** The rest. */
  fresh: { texts: string[]; bytes: number; mostForPictures: number }
}

type Prompt = Pick<ModelRequest, 'model' | 'system' | 'messages' | 'tools' | 'schema' | 'counted'>

export function promptSize({ model, system, messages, tools, schema, counted }: Prompt): PromptSize {
  const fresh = messages.slice(counted?.messages ?? 0)
  const pictures = fresh.flatMap(picturesIn<Picture>)
  const mostForPictures = pictures.length * mostPictureTokens(model.model)
  const texts = [
    ...(counted ? [] : [system, JSON.stringify([tools, schema])]),
    ...fresh.map(textOf),
    ...pictures.map(({ label }) => label),
  ]
  const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0)
  const known = counted?.tokens ?? 0
  return {
    likely: pictures.reduce((sum, picture) => sum + likelyPictureTokens(picture), known + likelyTokens(bytes)),
    atMost: known + bytes + mostForPictures + fresh.length * MESSAGE_OVERHEAD + REQUEST_OVERHEAD,
    counted: known,
    fresh: { texts, bytes, mostForPictures },
  }
}

function textOf(message: Message): string {
  if (message.role === 'assistant') return JSON.stringify(message.parts)
  return message.role === 'tool' ? message.id + message.name + message.text : message.text
}
