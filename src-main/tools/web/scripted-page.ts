import { MusterError } from '../../contract/errors.ts'
import type { Download } from './download.ts'

/** Gets one file of a page. It throws where the guard refuses. */
export type LoadResource = (url: string) => Promise<Download>

/** Runs a page's scripts, and gives the HTML that they leave. All that the page asks for must go through `load`. */
export type RenderPage = (url: string, load: LoadResource, abort: AbortSignal) => Promise<string>

/** A page with less text than this is only a frame for what its scripts add. */
const LEAST_TEXT = 500
const MOST_REQUESTS = 150
const MOST_BYTES = 60 * 1024 * 1024

export const needsScripts = (html: Buffer, text: string): boolean =>
  text.length < LEAST_TEXT && /<script\b/i.test(html.toString('latin1'))

/** Serves the page itself from its first download, and bounds what its scripts can ask for. */
export function resourcesOf(pageUrl: URL, page: Download, load: LoadResource): LoadResource {
  let [requests, bytes] = [0, 0]
  return async (url) => {
    if (++requests > MOST_REQUESTS || bytes > MOST_BYTES) throw new MusterError('limit', 'The page asks for too much.')
    const resource = url === pageUrl.href ? page : await load(url)
    bytes += resource.body.length
    return resource
  }
}
