import { createHash } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'

export const WEIGHTS = Buffer.concat([Buffer.from('GGUF'), Buffer.alloc(300_000, 'weights')])

/** Answers as Hugging Face does: a listing with checksums, and a redirect to the file, which `serve` sends. */
export function hub(serve: (response: ServerResponse, from: number) => unknown) {
  const lfs = { oid: createHash('sha256').update(WEIGHTS).digest('hex'), size: WEIGHTS.length }
  const files = [{ path: 'README.md' }, { path: 'mmproj-Q4_K_M.gguf', lfs }, { path: 'model-Q4_K_M.gguf', lfs }]
  return ({ url = '', headers }: IncomingMessage, response: ServerResponse) => {
    if (url.endsWith('/tree/main')) return response.end(JSON.stringify(files))
    if (url.endsWith('/resolve/main/model-Q4_K_M.gguf')) return response.writeHead(302, { location: '/file' }).end()
    if (url === '/file') return serve(response, Number(/\d+/.exec(headers.range ?? '0')![0]))
    return response.writeHead(404).end()
  }
}

/** Sends the file from `from`, but only up to `to`. */
export function sendPart(response: ServerResponse, from: number, to = WEIGHTS.length) {
  response.writeHead(206, { 'content-length': WEIGHTS.length - from }).write(WEIGHTS.subarray(from, to))
  return to === WEIGHTS.length ? response.end() : response
}
