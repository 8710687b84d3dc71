import type { IncomingMessage, RequestOptions } from 'node:http'
import { isIP } from 'node:net'
import { pipeline } from 'node:stream'
import { createUnzip } from 'node:zlib'
import { explain, MusterError } from '../../contract/errors.ts'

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
  /** Connects to these only, whatever the name resolves to by then. */
  addresses?: string[]
  headers?: Record<string, string>
  /** Makes it a POST. */
  json?: object
}

async function send(url: URL, { addresses, headers, json }: Request, signal: AbortSignal): Promise<IncomingMessage> {
  // Loaded late, because importing node:http slows every start by a fifth.
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  const pinned = addresses?.map((address) => ({ address, family: isIP(address) }))
  const options: RequestOptions & { autoSelectFamily: true } = {
    signal,
    // A kept connection could lead to an address that this request did not check.
    agent: false,
    autoSelectFamily: true,
    lookup: pinned && ((_name, _options, found) => process.nextTick(found, null, pinned)),
    method: json ? 'POST' : 'GET',
    headers: {
      'user-agent': 'Mozilla/5.0 (compatible; Muster)',
      'accept-encoding': 'gzip',
      ...(json && { 'content-type': 'application/json' }),
      ...headers,
    },
  }
  return new Promise((resolve, reject) => {
    request(url, options, resolve)
      .on('error', reject)
      .end(json && JSON.stringify(json))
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
export async function download(url: URL, request: Request): Promise<Download> {
  const { abort } = request
  const timeout = AbortSignal.timeout(TIME_LIMIT_MS)
  let response: IncomingMessage | undefined
  try {
    response = await send(url, request, abort ? AbortSignal.any([abort, timeout]) : timeout)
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
