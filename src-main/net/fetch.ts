import { Readable } from 'node:stream'
import type { Http } from './http.ts'

const WITHOUT_BODY = [204, 205, 304]

/** `fetch` for libraries that take one, so that their requests leave the same way. It follows no redirect. */
export function fetchThrough(http: Http): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (url, init) => {
    const request = new Request(url, init)
    const response = await http.send({
      url: request.url,
      method: request.method,
      headers: { 'user-agent': 'Muster', ...Object.fromEntries(request.headers) },
      body: request.body ? Buffer.from(await request.arrayBuffer()) : undefined,
      signal: init?.signal ?? undefined,
    })
    const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = response
    const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    )
    const hasBody = !WITHOUT_BODY.includes(status)
    if (!hasBody) response.resume()
    return new Response(hasBody ? (Readable.toWeb(response) as ReadableStream) : null, { status, statusText, headers })
  }
}
