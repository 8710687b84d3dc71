import { isIP } from 'node:net'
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

/** One request, within limits of time and of unpacked size. */
export async function download(url: URL, { abort, addresses, headers, json }: Request): Promise<Download> {
  const { Agent, fetch } = await import('undici')
  const pinned = addresses?.map((address) => ({ address, family: isIP(address) }))
  const dispatcher = new Agent({
    connect: pinned ? { autoSelectFamily: true, lookup: (_name, _options, found) => found(null, pinned) } : {},
  })
  const timeout = AbortSignal.timeout(TIME_LIMIT_MS)
  try {
    const response = await fetch(url, {
      dispatcher,
      redirect: 'manual',
      signal: abort ? AbortSignal.any([abort, timeout]) : timeout,
      method: json ? 'POST' : 'GET',
      body: json && JSON.stringify(json),
      headers: {
        'user-agent': 'Mozilla/5.0 (compatible; Muster)',
        ...(json && { 'content-type': 'application/json' }),
        ...headers,
      },
    })
    const chunks: Uint8Array[] = []
    let bytes = 0
    const assertSize = (size: number): void => {
      if (size > MOST_BYTES) throw new MusterError('limit', `What ${url.host} sent is larger than 30 MB.`)
    }
    assertSize(Number(response.headers.get('content-length')))
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      assertSize((bytes += chunk.length))
      chunks.push(chunk)
    }
    return {
      status: response.status,
      location: response.status >= 300 && response.status < 400 ? response.headers.get('location') : null,
      contentType: response.headers.get('content-type')?.toLowerCase() ?? '',
      body: Buffer.concat(chunks),
    }
  } catch (error) {
    if (error instanceof MusterError || abort?.aborted) throw error
    const cause = timeout.aborted ? 'it took more than a minute' : explain((error as Error).cause ?? error)
    throw new MusterError('unavailable', `${url.host} could not be reached (${cause}).`)
  } finally {
    await dispatcher.destroy()
  }
}
