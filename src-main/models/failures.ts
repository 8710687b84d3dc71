import type { IncomingHttpHeaders } from 'node:http'
import { z } from 'zod'
import { parseJson } from '../net/http.ts'

/** Why a request gave no reply. `detail` is the server's own words, which may repeat the key. */
export type Failure = { detail: string } & (
  | { kind: 'unreachable' | 'key' | 'quota' | 'redirect' | 'refused' | 'dropped' | 'empty' | 'malformed' }
  | { kind: 'rate' | 'server'; afterMs: number | undefined }
  | { kind: 'overflow'; contextTokens: number | null }
  /** No retry can mend it, and `detail` is the whole explanation. */
  | { kind: 'broken' }
)

const SPENT_QUOTA =
  /insufficient[_ ](quota|balance|credits|funds)|credit balance|out of credits|(hard|spending|usage)[_ ]limit|budget[_ ](has been )?exceeded/i
// Google words its per-minute limit like OpenAI's spent quota, and tells them apart only by this.
const QUOTA_UNLESS_TIMED = /exceeded your current quota/i
// Google names a short wait even for a day's quota, and for a model that the account may not use at all.
const FINAL_QUOTA = /quotaId[\\"\s:]+[\w-]*PerDay|\blimit: 0(?![\d.]\d)/
const MALFORMED_CALL = /^(Failed to parse (input|tool call)|error parsing tool call)|MALFORMED_FUNCTION_CALL/i
const RATE_LIMIT = /rate[_ ]?limit|too many requests|per min|\b[TR]PM\b|throttl|please wait/i
const BAD_KEY =
  /api[_ ]key[_ ](is )?(not valid|invalid|expired)|(invalid|incorrect)[_ ](x-)?api[_ -]key|authentication_error/i
const OVERFLOW =
  /context[_ ](length|size|window|limit)|(prompt|input) (is )?too (long|large)|too many (input )?tokens|maximum (prompt|model|sequence) length|input token count|reduce the length|token limit/i
const CONTEXT_SIZE = [
  /"n_ctx":\s*(\d+)/,
  /(?:context|prompt|model) (?:length|size|window)(?: is| of)?(?: only)? \(?(\d[\d,]{2,})/i,
  /> (\d{3,})/,
  /tokens allowed \(?(\d{3,})/i,
]

/** Reads an error response, or an error inside a stream, which has a status only if it names one. */
export function classify(status: number | undefined, text: string, headers: IncomingHttpHeaders = {}): Failure {
  // A validation error repeats the prompt, which may hold any of the words that are looked for.
  const [body = ''] = text.split(/["']input["']:/, 1)
  const detail = messageIn(text) || `status ${status ?? 'unknown'}`
  const afterMs = retryAfter(headers, body)
  status ??= Number(/"(?:code|status|statusCode)":\s*"?([45]\d\d)\b/.exec(body)?.[1] ?? 500)
  if (status < 400) return { kind: 'redirect', detail: headers.location?.split('?')[0] ?? detail }
  // First, because the message quotes the model, which may have written any of the words below.
  if (MALFORMED_CALL.test(detail)) return { kind: 'malformed', detail }
  if (status === 402 || SPENT_QUOTA.test(body) || FINAL_QUOTA.test(body)) return { kind: 'quota', detail }
  if (QUOTA_UNLESS_TIMED.test(body) && afterMs === undefined) return { kind: 'quota', detail }
  if (status === 401 || BAD_KEY.test(body)) return { kind: 'key', detail }
  // A request above the account's tokens per minute would never pass, however long it waited.
  const [, limit, requested] = /too large.*Limit (\d+), Requested (\d+)/.exec(body) ?? []
  if (Number(requested) > Number(limit)) return { kind: 'overflow', detail, contextTokens: Number(limit) }
  // Before overflow, because some rate limits also speak of too many tokens.
  if (status === 429 || (status !== 413 && RATE_LIMIT.test(body))) return { kind: 'rate', detail, afterMs }
  if (status === 413 || OVERFLOW.test(body)) {
    const size = CONTEXT_SIZE.map((pattern) => pattern.exec(body)?.[1]).find(Boolean)
    return { kind: 'overflow', detail, contextTokens: size ? Number(size.replaceAll(',', '')) : null }
  }
  // A moderated prompt is one request's problem, while any other 403 is the key's.
  if (status === 403 && !/moderat|flagged|content/i.test(body)) return { kind: 'key', detail }
  return status >= 500 || status === 408 ? { kind: 'server', detail, afterMs } : { kind: 'refused', detail }
}

const wording: z.ZodType<string> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({ error: wording }).transform(({ error }) => error),
    // OpenRouter's own message is only "Provider returned error".
    z.object({ metadata: z.object({ raw: wording }) }).transform(({ metadata }) => messageIn(metadata.raw)),
    z.object({ message: wording }).transform(({ message }) => message),
    z.object({ detail: wording }).transform(({ detail }) => detail),
    z.tuple([wording], z.unknown()).transform(([first]) => first),
  ]),
)

function messageIn(body: string): string {
  if (/^\s*</.test(body)) return /<title>([^<]*)/i.exec(body)?.[1] ?? ''
  return (wording.safeParse(parseJson(body)).data ?? body.replace(/^\{\}$/, '')).trim()
}

function retryAfter(headers: IncomingHttpHeaders, body: string): number | undefined {
  const header = headers['retry-after']
  const candidates = [
    Number(headers['retry-after-ms']),
    Number(header) * 1000,
    Date.parse(header ?? '') - Date.now(),
    Number(/"retryDelay\\?":\s*\\?"([\d.]+)s/.exec(body)?.[1]) * 1000,
  ]
  const found = candidates.find(Number.isFinite)
  return found === undefined ? undefined : Math.max(0, found)
}

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening there',
  ENOTFOUND: 'that name was not found',
  EAI_AGAIN: 'that name could not be looked up',
  ECONNRESET: 'the connection was closed',
  EPIPE: 'the connection was closed',
  EPROTO: 'it does not speak https',
}

export function networkCause(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException
  return NETWORK_CAUSES[code] ?? (message || code)
}

export const GARBLED: Failure = { kind: 'dropped', detail: 'a part of it was garbled' }
