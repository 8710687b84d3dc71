import type { IncomingMessage } from 'node:http'
import { pipeline } from 'node:stream'
import { createUnzip } from 'node:zlib'
import { explain, MusterError } from '../../contract/errors.ts'
import type { Http } from '../../net/http.ts'

const MOST_BYTES = 30 * 1024 * 1024
const TIME_LIMIT_MS = 60_000

export interface Download {
  status: number
  /** Where a redirect leads. It is never followed here. */
  location: string | null
  contentType: string
  body: Buffer
}

export interface Request {
  abort?: AbortSignal
  /** The addresses that the guard has checked. */
  addresses?: string[]
  headers?: Record<string, string>
  /** Makes it a POST. */
  json?: object
}

function send(http: Http, url: URL, request: Request, signal: AbortSignal): Promise<IncomingMessage> {
  const { addresses, headers, json } = request
  return http.send({
    url: url.href,
    addresses,
    signal,
    body: json && JSON.stringify(json),
    headers: {
      'user-agent': 'Mozilla/5.0 (compatible; Muster)',
      'accept-encoding': 'gzip',
      ...(json && { 'content-type': 'application/json' }),
      ...headers,
    },
  })
}

async function bodyOf(url: URL, response: IncomingMessage): Promise<Buffer> {
  const assertSize = (bytes: number): void => {
    if (bytes > MOST_BYTES) throw new MusterError('limit', `What ${url.host} sent is larger than 30 MB.`)
  }
  assertSize(Number(response.headers['content-length']))
  // The pipeline's errors come out of the loop below.
  const stream = response.headers['content-encoding']?.includes('gzip')
    ? pipeline(response, createUnzip(), () => {})
    : response
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    assertSize((bytes += chunk.length))
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** One request, within limits of time and of unpacked size. Only a successful one has a body. */
export async function download(http: Http, url: URL, request: Request): Promise<Download> {
  const { abort } = request
  const timeout = AbortSignal.timeout(TIME_LIMIT_MS)
  let response: IncomingMessage | undefined
  try {
    response = await send(http, url, request, abort ? AbortSignal.any([abort, timeout]) : timeout)
    const { statusCode: status = 0, headers } = response
    return {
      status,
      location: status >= 300 && status < 400 ? (headers.location ?? null) : null,
      contentType: headers['content-type']?.toLowerCase() ?? '',
      body: status < 300 ? await bodyOf(url, response) : Buffer.alloc(0),
    }
  } catch (error) {
    if (error instanceof MusterError || abort?.aborted) throw error
    const cause = timeout.aborted ? 'it took more than a minute' : explain(error) || 'the connection failed'
    throw new MusterError('unavailable', `${url.host} could not be reached (${cause}).`)
  } finally {
    response?.destroy()
  }
}
