import { createHash } from 'node:crypto'
import { type ModelCall, type Scripted, startModelServer } from '../../tests/support/model-server.ts'

// A provider with prices, a token speed and a prompt cache. Its clock is its own, so a busy machine changes no figure.

export const CONTEXT_TOKENS = 200_000
export const CHARS_PER_TOKEN = 4
/** Dollars per million tokens. The fast model is given no more speed than the main one. */
export const PRICES: Record<string, { input: number; cached: number; output: number }> = {
  main: { input: 3, cached: 0.3, output: 15 },
  fast: { input: 0.6, cached: 0.06, output: 3 },
}
const LATENCY_SECONDS = 0.5
const READ_PER_SECOND = 5000
const WRITTEN_PER_SECOND = 60
/** The cache serves whole blocks of a prefix that it has read before, from this length on. */
const BLOCK_TOKENS = 128
const LEAST_CACHED_TOKENS = 1024

export interface Bill {
  usd: number
  seconds: number
  calls: number
}

export interface SimulatedProvider {
  url: string
  calls: ModelCall[]
  bill: Bill
  /** How many requests wait for their reply. */
  open: () => number
  /** Moves the clock to the end of the reply that is due first, and sends it. */
  step: () => void
  close: () => Promise<void>
}

const tokensIn = (text: string): number => Math.ceil(text.length / CHARS_PER_TOKEN)

export async function simulatedProvider(policy: (call: ModelCall) => Scripted): Promise<SimulatedProvider> {
  const bill: Bill = { usd: 0, seconds: 0, calls: 0 }
  const due: { at: number; send: () => void }[] = []
  /** By the hash of a prefix: the time from which the cache has it. */
  const cache = new Map<string, number>()

  async function answer(call: ModelCall): Promise<Scripted> {
    const { model, tools, messages } = call.body
    const prompt = JSON.stringify([tools, messages])
    const input = tokensIn(prompt)
    if (input > CONTEXT_TOKENS) return { status: 400, text: `The maximum context length is ${CONTEXT_TOKENS} tokens.` }
    const prefixes = prefixesOf(model, prompt)
    const known = prefixes.filter((prefix) => (cache.get(prefix) ?? Infinity) <= bill.seconds).length * BLOCK_TOKENS
    const cached = known >= LEAST_CACHED_TOKENS ? known : 0
    const readAt = bill.seconds + LATENCY_SECONDS + (input - cached) / READ_PER_SECOND
    for (const prefix of prefixes) if (!cache.has(prefix)) cache.set(prefix, readAt)

    const reply = policy(call)
    const output = tokensIn((reply.text ?? '') + (reply.calls ? JSON.stringify(reply.calls) : ''))
    const price = PRICES[model]!
    bill.usd += ((input - cached) * price.input + cached * price.cached + output * price.output) / 1e6
    bill.calls++
    await new Promise<void>((send) => due.push({ at: readAt + output / WRITTEN_PER_SECOND, send }))
    return { ...reply, usage: { input, cached, output } }
  }

  const listed = Object.keys(PRICES).map((id) => ({ id, context_length: CONTEXT_TOKENS }))
  const server = await startModelServer(answer, { '/v1/models': { data: listed } })
  return {
    ...server,
    bill,
    open: () => due.length,
    step() {
      const { at, send } = due.sort((a, b) => b.at - a.at).pop()!
      bill.seconds = at
      send()
    },
  }
}

function prefixesOf(model: string, prompt: string): string[] {
  const size = BLOCK_TOKENS * CHARS_PER_TOKEN
  const hash = createHash('sha1').update(model)
  return Array.from({ length: Math.floor(prompt.length / size) }, (_, block) =>
    hash
      .update(prompt.slice(block * size, (block + 1) * size))
      .copy()
      .digest('base64'),
  )
}
