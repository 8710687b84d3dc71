import type { IncomingMessage } from 'node:http'
import type { LanguageModelV4CallOptions } from '@ai-sdk/provider'
import { type Http, readText } from '../../net/http.ts'
import type { Endpoint } from '../connections/discovery.ts'
import { classify, type Failure, networkCause } from '../failures.ts'
import type { Quirks } from './quirks.ts'
import type { ReplyBuilder } from './reply.ts'

/** Makes one request in a server's protocol, and gathers what comes back in `reply`. */
export type Speak = (
  request: {
    endpoint: Endpoint
    quirks: Quirks
    model: string
    options: LanguageModelV4CallOptions & { maxOutputTokens: number }
    shared: string | undefined
  },
  transport: Transport,
  reply: ReplyBuilder,
) => Promise<void>

const ERROR_LIMIT = 64_000
/** Far more than any output limit allows, so only a server that never stops reaches it. */
const STREAM_LIMIT = 256_000_000

/** Carries one request, and remembers what it saw, which a provider's errors would blur. */
export class Transport {
  /** The server has the request and has not refused it. */
  billable = false
  failure: Failure | undefined
  response: IncomingMessage | undefined
  readonly #http: Http
  readonly #signal: AbortSignal
  readonly #silenceMs: number

  constructor(http: Http, signal: AbortSignal, silenceMs: number) {
    this.#http = http
    this.#signal = signal
    this.#silenceMs = silenceMs
  }

  /** Rejects unless the server accepts the request. */
  async post(url: string, headers: Record<string, string>, body: string): Promise<IncomingMessage> {
    const onSent = (): void => void (this.billable ||= !this.response)
    try {
      const request = { url, headers, body, onSent, signal: this.#signal, silenceMs: this.#silenceMs }
      this.response = await this.#http.send(request)
    } catch (error) {
      this.failure = { kind: this.billable ? 'dropped' : 'unreachable', detail: networkCause(error) }
      throw error
    }
    const { response } = this
    const status = response.statusCode ?? 0
    this.billable = status < 300
    if (this.billable) return response
    this.failure = classify(status, await readText(response, ERROR_LIMIT).catch(() => ''), response.headers)
    throw new Error(this.failure.kind)
  }
}

/** Hands the body to `take` until that has had enough. Resolves to why the connection broke, if it did. */
export function follow(response: IncomingMessage, take: (text: string) => boolean): Promise<string | undefined> {
  return new Promise((resolve) => {
    let length = 0
    let enough = false
    function read(): void {
      for (let text; (text = response.read() as string | null) !== null;) {
        if ((length += text.length) > STREAM_LIMIT) throw new Error('it does not end')
        if (enough || !(enough = take(text))) continue
        resolve(undefined)
        // A server may hold the connection open after its last word.
        if (!response.complete) setTimeout(() => response.complete || response.destroy(), 1000).unref()
      }
    }
    response
      .setEncoding('utf8')
      .on('readable', () => {
        try {
          read()
        } catch (error) {
          response.destroy(error as Error)
        }
      })
      .on('end', resolve)
      .on('error', (error) => resolve(networkCause(error)))
  })
}
