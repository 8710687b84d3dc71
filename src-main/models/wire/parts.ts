import { randomBytes } from 'node:crypto'
import { parseJson } from '../../net/http.ts'
import type { ModelRequest, ReplyPart } from '../types.ts'
import { findCalls, parseArguments, splitThinking } from './text-calls.ts'

/** Nine letters and digits, the only form that Mistral's templates take. */
export const newCallId = (): string => randomBytes(5).toString('hex').slice(1)

/** Parses the arguments of calls and drops what is empty. Arguments in a reply that was cut off are never repaired. */
export function tidyParts(parts: ReplyPart[], isWhole: boolean): ReplyPart[] {
  const parse = (text: string): unknown => (isWhole ? parseArguments(text) : (parseJson(text) ?? text))
  return parts
    .filter((part) => part.type === 'call' || part.text.trim() !== '' || (part.type === 'reasoning' && part.meta))
    .map((part) => (part.type === 'call' ? { ...part, input: parse(part.input as string) } : part))
}

/** Takes thinking and calls out of the text of open models, where their server left them. */
export function unpackText(parts: ReplyPart[], tools: ModelRequest['tools']): ReplyPart[] {
  const mayHoldCalls = tools.length > 0 && !parts.some((part) => part.type === 'call')
  return parts.flatMap((part): ReplyPart[] => {
    if (part.type !== 'text') return [part]
    const { thinking, text: said } = splitThinking(part.text)
    const { text, calls } = mayHoldCalls ? findCalls(said, tools) : { text: said, calls: [] }
    return [
      ...(thinking ? [{ type: 'reasoning', text: thinking } as const] : []),
      ...(text ? [{ ...part, text }] : []),
      ...calls.map((call) => ({ type: 'call', id: newCallId(), ...call }) as const),
    ]
  })
}
