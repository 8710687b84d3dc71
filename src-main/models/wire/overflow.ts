import type { Exchange, Sent } from '../backend.ts'
import type { Failure } from '../failures.ts'

/** No server runs a smaller context, so a lower count has another cause, such as a cache that it leaves out. */
const SMALLEST_CUT = 1024
/** Pieces that all but the rarest tokenizer spends at least one token on. */
const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|\p{L}{1,12}|\d{1,3}/gu

/** The prompts that have had an empty reply. A retry sends the same array. */
const unanswered = new WeakSet<Exchange['messages']>()

/** An overflow that the server did not own up to. `stated` is the context that it says it runs. */
export function hiddenOverflow(exchange: Exchange, sent: Sent, stated: number | undefined): Failure | undefined {
  const { likely } = exchange.size
  if (sent.failure?.kind === 'empty' && likely > (stated ?? 4096) / 2) {
    // One such failure may be a gateway's hiccup, and a smaller context is remembered, so it takes a second one.
    if (!unanswered.has(exchange.messages)) return void unanswered.add(exchange.messages)
    return { kind: 'overflow', detail: 'it sent nothing for a long prompt', contextTokens: stated ?? null }
  }
  const read = sent.reply && sent.usage?.input
  if (!read || read < SMALLEST_CUT) return undefined
  const filled = stated !== undefined && read >= stated - 1 && read <= stated
  const cut = filled || (read < likely * 0.8 && read < fewestTokens(exchange) * 0.8)
  return cut ? { kind: 'overflow', detail: 'it cut the prompt', contextTokens: stated ?? read } : undefined
}

function fewestTokens({ system, messages }: Exchange): number {
  const texts = [system, ...messages.map((message) => (message.role === 'assistant' ? '' : message.text))]
  return texts.reduce((sum, text) => sum + (text.match(PIECE)?.length ?? 0), 0)
}
