import type { JSONObject, LanguageModelV4Prompt } from '@ai-sdk/provider'
import type { ReplyPart } from '../types.ts'

// OpenRouter passes a model's signed or sealed thinking on as `reasoning_details`, and needs it back unchanged.

/** Adds streamed details. Text and summaries come in fragments, which are joined, with the signature in the last. */
export function addDetails(details: JSONObject[], fragments: JSONObject[]): void {
  for (const fragment of fragments) {
    const last = details.at(-1)
    const field = fragment.type === 'reasoning.summary' ? 'summary' : 'text'
    const continues = last && last.type === fragment.type && last.index === fragment.index && !last.signature
    if (!continues || fragment.type === 'reasoning.encrypted') {
      details.push({ ...fragment })
      continue
    }
    const joined = [last[field], fragment[field]].filter((text) => typeof text === 'string').join('')
    Object.assign(last, Object.fromEntries(Object.entries(fragment).filter(([, value]) => value)), { [field]: joined })
  }
}

/** Keeps the details with the reply's thinking, so that they are journalled with it. */
export function keepDetails(parts: ReplyPart[], details: JSONObject[], model: string): void {
  if (details.length === 0) return
  const meta = { openrouter: { model, details } }
  const thinking = parts.find((part) => part.type === 'reasoning')
  if (thinking) thinking.meta = meta
  else parts.unshift({ type: 'reasoning', text: '', meta })
}

/** Sends details back in place of the plain thinking, but only to the model that made them: no other can check them. */
export function withDetails(prompt: LanguageModelV4Prompt, model: string): LanguageModelV4Prompt {
  return prompt.map((message) => {
    if (message.role !== 'assistant') return message
    const kept = message.content.find((part) => part.providerOptions?.openrouter)?.providerOptions?.openrouter
    if (kept?.model !== model) return message
    return {
      role: 'assistant',
      content: message.content.filter((part) => part.type !== 'reasoning'),
      providerOptions: { openaiCompatible: { reasoning_details: kept.details } },
    }
  })
}
