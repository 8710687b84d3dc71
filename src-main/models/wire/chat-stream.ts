import { createParser } from 'eventsource-parser'
import { classify, type Failure } from '../failures.ts'
import { parseJson } from '../http.ts'

interface Delta {
  content?: unknown
  reasoning_content?: string | null
  reasoning?: string | null
  refusal?: unknown
  tool_calls?: { index?: number; function?: { arguments?: unknown } | null }[] | null
}

interface Chunk {
  choices?: { delta?: Delta | null; message?: Delta; finish_reason?: string | null }[] | null
  usage?: { prompt_tokens?: number; completion_tokens?: number; total_tokens?: number } | null
  error?: unknown
}

type Merged = { content?: string; reasoning_content?: string; refusal?: string; tool_calls?: object[] }

/**
 * Turns the chat completions that servers really send into the ones that the provider expects.
 * All that arrives in one read becomes one chunk, because the provider's cost is per chunk.
 */
export class ChatStream {
  failure: Failure | undefined
  /** Nothing more will come that matters. */
  done = false
  readonly #parser = createParser({ onEvent: ({ data, event }) => this.#event(data, event) })
  #deltas: (Merged | Delta)[] = []
  #merged: Merged | undefined
  #finish: string | undefined
  #usage: Chunk['usage']
  #usageIsLast = false
  #hasOutput = false
  /** The body so far, until it proves to be a stream. */
  #body: string | undefined = ''

  read(text: string): string {
    if (this.#body !== undefined) this.#body += text
    this.#parser.feed(text)
    return this.#flush()
  }

  /** `cause` is why the connection broke, if it did. */
  end(cause?: string): string {
    if (!this.done) this.#parser.feed('\n\n')
    const body = this.#body?.replace(/^:.*$/gm, '').trim()
    if (body && !cause) this.#whole(body)
    // Without a finish reason, only usage after the last delta or [DONE] shows that nothing is missing.
    const complete = this.#finish !== undefined || (this.#hasOutput && (this.done || this.#usageIsLast))
    if (!complete) {
      const isEmpty = !this.#hasOutput && !cause
      this.failure ??= {
        kind: isEmpty ? 'empty' : 'dropped',
        detail: cause ?? (isEmpty ? 'it was empty' : 'it has no end'),
      }
    }
    if (this.failure) return this.#flush()
    return this.#flush() + encode({ choices: [{ finish_reason: this.#finish ?? 'stop' }], usage: this.#usage })
  }

  /** A server that ignores `stream`, or an address that is no model server. */
  #whole(body: string): void {
    const chunk = parseJson(body) as Chunk | undefined
    if (chunk?.choices ?? chunk?.error) return this.#event(body)
    this.failure = { kind: 'refused', detail: "its answer is not a model's reply, so check the connection's address" }
  }

  #event(data: string, name?: string): void {
    this.#body = undefined
    if (this.done || data === '') return
    if (data.trim() === '[DONE]') return void (this.done = true)
    if (name === 'error') return this.#fail(classify(undefined, data))
    try {
      this.#chunk(JSON.parse(data) as Chunk, data)
    } catch {
      // Skipping it would leave a hole in the reply.
      if (this.#finish === undefined) this.#fail({ kind: 'dropped', detail: 'a part of it was garbled' })
    }
  }

  #chunk(chunk: Chunk, data: string): void {
    const choice = chunk.choices?.[0]
    if (chunk.error || choice?.finish_reason === 'error') return this.#fail(classify(undefined, data))
    const delta = choice?.delta ?? choice?.message
    const wrote = delta ? this.#add(delta, !choice?.delta) : false
    this.#hasOutput ||= wrote
    if (choice?.finish_reason) this.#finish = choice.finish_reason
    // Usage that lacks either count would be read as zero tokens.
    const { prompt_tokens: input = 0, completion_tokens: output, total_tokens: total = 0 } = chunk.usage ?? {}
    const hasUsage = typeof output === 'number' && input > 0
    // Some servers count thinking, which they bill as output, only in the total.
    if (hasUsage) this.#usage = { ...chunk.usage, completion_tokens: Math.max(output, total - input) }
    if (hasUsage || wrote) this.#usageIsLast = hasUsage && !wrote
  }

  #add(delta: Delta, isWhole: boolean): boolean {
    const { content, refusal, tool_calls: calls } = delta
    const reasoning = delta.reasoning_content ?? delta.reasoning
    if (!content && !reasoning && !refusal && !calls?.length) return false
    if (Array.isArray(content)) {
      this.#deltas.push({ content })
      this.#merged = undefined
    }
    if (!this.#merged) this.#deltas.push((this.#merged = {}))
    const merged = this.#merged
    if (reasoning) merged.reasoning_content = (merged.reasoning_content ?? '') + reasoning
    if (typeof content === 'string') merged.content = (merged.content ?? '') + content
    if (typeof refusal === 'string') merged.refusal = (merged.refusal ?? '') + refusal
    for (const [position, call] of calls?.entries() ?? []) {
      const input = call.function?.arguments ?? ''
      const fn = { ...call.function, arguments: typeof input === 'string' ? input : JSON.stringify(input) }
      ;(merged.tool_calls ??= []).push({ ...call, index: isWhole ? position : call.index, function: fn })
    }
    return true
  }

  #fail(failure: Failure): void {
    this.failure = failure
    this.done = true
  }

  #flush(): string {
    const text = this.#deltas.map((delta) => encode({ choices: [{ delta }] })).join('')
    this.#deltas = []
    this.#merged = undefined
    return text
  }
}

const encode = (chunk: object): string => `data: ${JSON.stringify(chunk)}\n\n`
