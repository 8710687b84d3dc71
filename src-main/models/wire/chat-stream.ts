import type { JSONObject } from '@ai-sdk/provider'
import { createParser } from 'eventsource-parser'
import { parseJson } from '../../net/http.ts'
import { classify, type Failure, GARBLED } from '../failures.ts'
import type { Usage } from '../money/cost.ts'
import { type CallDelta, joinCalls } from './chat-calls.ts'
import { addDetails } from './reasoning-details.ts'
import type { ReplyBuilder } from './reply.ts'

interface Delta {
  content?: unknown
  reasoning_content?: string | null
  reasoning?: string | null
  reasoning_details?: JSONObject[] | null
  refusal?: unknown
  tool_calls?: { index?: number; function?: { name?: string; arguments?: unknown } | null }[] | null
}

interface ContentPart {
  text?: string
  thinking?: ContentPart[]
}

interface Chunk {
  choices?:
    | { delta?: Delta | null; message?: Delta; finish_reason?: string | null; native_finish_reason?: string | null }[]
    | null
  usage?: {
    prompt_tokens?: number
    completion_tokens?: number
    total_tokens?: number
    cost?: unknown
    is_byok?: boolean
    cost_details?: { upstream_inference_cost?: number | null } | null
  } | null
  error?: unknown
}

/** Gathers the stream that a server really sends into the one completion that the provider expects. */
export class ChatStream {
  failure: Failure | undefined
  /** What the usage tells beyond the counts that the provider reads. */
  billed: Pick<Usage, 'uncounted' | 'costUsd'> = {}
  readonly details: JSONObject[] = []
  readonly #arrived: ReplyBuilder['arrived']
  readonly #parser = createParser({ onEvent: ({ data, event }) => this.#event(data, event) })
  /** The content before `#text`, for a server that sends it in parts. */
  readonly #parts: unknown[] = []
  readonly #calls: CallDelta[] = []
  #text = ''
  #reasoning = ''
  #refusal = ''
  /** What the read under way has brought: text to show, and the rest. */
  #fresh = { shown: '', unshown: '' }
  #finish: string | undefined
  #usage: Chunk['usage']
  #usageIsLast = false
  #hasOutput = false
  #done = false
  /** The body so far, until it proves to be a stream. */
  #body: string | undefined = ''

  constructor(arrived: ReplyBuilder['arrived']) {
    this.#arrived = arrived
  }

  /** True once nothing more will come that matters. */
  read(text: string): boolean {
    if (this.#body !== undefined) this.#body += text
    this.#parser.feed(text)
    this.#report()
    return this.#done
  }

  /** The completion, which after a failure holds only the usage. `cause` is why the connection broke, if it did. */
  end(cause?: string): object {
    if (!this.#done) this.#parser.feed('\n\n')
    const body = this.#body?.replace(/^:.*$/gm, '').trim()
    if (body && !cause) this.#whole(body)
    this.#report()
    // Without a finish reason, only usage after the last delta or [DONE] shows that nothing is missing.
    const complete = this.#finish !== undefined || (this.#hasOutput && (this.#done || this.#usageIsLast))
    if (!complete) {
      const isEmpty = !this.#hasOutput && !cause
      this.failure ??= {
        kind: isEmpty ? 'empty' : 'dropped',
        detail: cause ?? (isEmpty ? 'it was empty' : 'it has no end'),
      }
    }
    const calls = this.#calls.length > 0 ? joinCalls(this.#calls) : []
    if (!calls) this.failure ??= { kind: 'malformed', detail: 'a tool call has no name' }
    if (this.failure) return { choices: [{ message: {}, finish_reason: 'stop' }], usage: this.#finalUsage() }
    const message = {
      content: this.#parts.length > 0 ? [...this.#parts, textPart(this.#text)] : this.#text,
      reasoning_content: this.#reasoning,
      refusal: this.#refusal,
      tool_calls: calls,
    }
    return { choices: [{ message, finish_reason: this.#finish ?? 'stop' }], usage: this.#usage }
  }

  /** A running count may be out of date when a stream breaks, and an estimate is then the safer charge. */
  #finalUsage(): Chunk['usage'] {
    const ended = this.#done && this.failure !== GARBLED
    const isFinal = this.#usageIsLast && (ended || this.#finish !== undefined)
    return isFinal && this.#usage?.completion_tokens ? this.#usage : undefined
  }

  /** A server that ignores `stream`, or an address that is no model server. */
  #whole(body: string): void {
    const chunk = parseJson(body) as Chunk | undefined
    if (chunk?.choices ?? chunk?.error) return this.#event(body)
    this.failure = { kind: 'refused', detail: "its answer is not a model's reply, so check the connection's address" }
  }

  #event(data: string, name?: string): void {
    this.#body = undefined
    if (this.#done || data === '') return
    if (data.trim() === '[DONE]') return void (this.#done = true)
    if (name === 'error') return this.#fail(classify(undefined, data))
    try {
      this.#chunk(JSON.parse(data) as Chunk, data)
    } catch {
      // Skipping it would leave a hole in the reply.
      if (this.#finish === undefined) this.#fail(GARBLED)
    }
  }

  #chunk(chunk: Chunk, data: string): void {
    const choice = chunk.choices?.[0]
    const delta = choice?.delta ?? choice?.message
    if (delta?.reasoning_details) addDetails(this.details, delta.reasoning_details)
    // OpenRouter passes Gemini's own reason on. The usage follows it, so this is not the stream's end.
    if (choice?.native_finish_reason === 'MALFORMED_FUNCTION_CALL') {
      this.#finish = choice.native_finish_reason
      if (chunk.usage) this.#count(chunk.usage)
      return
    }
    const failed = Boolean(chunk.error) || choice?.finish_reason === 'error'
    const wrote = delta && !failed ? this.#add(delta, !choice?.delta) : false
    this.#hasOutput ||= wrote
    if (choice?.finish_reason) this.#finish = choice.finish_reason
    const hasUsage = chunk.usage ? this.#count(chunk.usage) : false
    if (hasUsage || wrote) this.#usageIsLast = hasUsage && !wrote
    if (failed) this.#fail(classify(undefined, data))
  }

  #count(usage: NonNullable<Chunk['usage']>): boolean {
    const { prompt_tokens: input = 0, completion_tokens: output, total_tokens: total = 0 } = usage
    // Usage that lacks either count would be read as zero tokens.
    if (typeof output !== 'number' || input <= 0) return false
    // Some servers count thinking, which they bill as output, only in the total.
    const uncounted = Math.max(0, total - input - output)
    this.#usage = { ...usage, completion_tokens: output + uncounted }
    // With the user's own key at OpenRouter, `cost` is only its fee.
    const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0
    const costUsd = typeof usage.cost === 'number' && usage.cost >= 0 ? usage.cost + upstream : undefined
    this.billed = { uncounted, costUsd }
    return true
  }

  #add(delta: Delta, isWhole: boolean): boolean {
    const { content, refusal, tool_calls: calls } = delta
    const reasoning = delta.reasoning_content ?? delta.reasoning
    if (!content && !reasoning && !refusal && !calls?.length) return false
    const fresh = this.#fresh
    if (typeof content === 'string') {
      this.#text += content
      fresh.shown += content
    } else if (Array.isArray(content)) {
      this.#parts.push(textPart(this.#text), ...(content as unknown[]))
      this.#text = ''
      for (const { text, thinking } of content as ContentPart[]) {
        fresh.shown += text ?? ''
        if (Array.isArray(thinking)) fresh.unshown += thinking.map((part) => part.text).join('')
      }
    }
    if (reasoning) {
      this.#reasoning += reasoning
      fresh.unshown += reasoning
    }
    if (typeof refusal === 'string') {
      this.#refusal += refusal
      fresh.shown += refusal
    }
    calls?.forEach((call, position) => {
      const given = call.function?.arguments ?? ''
      const input = typeof given === 'string' ? given : JSON.stringify(given)
      const index = isWhole ? position : call.index
      this.#calls.push({ ...call, index, function: { name: call.function?.name, arguments: input } })
      fresh.unshown += input
    })
    return true
  }

  #fail(failure: Failure): void {
    this.failure = failure
    this.#done = true
  }

  #report(): void {
    this.#arrived(this.#fresh.shown, this.#fresh.unshown)
    this.#fresh = { shown: '', unshown: '' }
  }
}

const textPart = (text: string): object => ({ type: 'text', text })
