import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import type { SearchService } from '../../contract/tools.ts'
import type { Http } from '../../net/http.ts'
import { download, type Request } from './download.ts'

const MOST_RESULTS = 8
/** Brave refuses a longer query. */
const BRAVE_WORDS = 50
/** Tavily has two statuses of its own, for the limits of a plan and of pay-as-you-go. */
const USED_UP = [402, 429, 432, 433]

const result = z.object({
  url: z.string(),
  title: z.string().nullish(),
  content: z.string().nullish(),
  description: z.string().nullish(),
})
const results = z.object({ results: z.array(result) })
/** Brave nests its results, and leaves them out where there are none. */
const reply = z.union([
  results,
  z.object({ type: z.literal('search'), web: results.default({ results: [] }) }).transform(({ web }) => web),
])

interface Service {
  name: string
  /** A hosted service has an address of its own, and needs a key. */
  url?: string
  request: (query: string, key: string) => Request & { path: string }
}

export const SEARCH_SERVICES: Record<SearchService, Service> = {
  searxng: {
    name: 'SearXNG',
    request: (q) => ({ path: `search?${new URLSearchParams({ q, format: 'json' }).toString()}` }),
  },
  brave: {
    name: 'Brave Search',
    url: 'https://api.search.brave.com/',
    request: (q, key) => ({
      path: `res/v1/web/search?${new URLSearchParams({ q: q.split(/\s+/, BRAVE_WORDS).join(' '), count: String(MOST_RESULTS), text_decorations: 'false' }).toString()}`,
      headers: { accept: 'application/json', 'x-subscription-token': key },
    }),
  },
  tavily: {
    name: 'Tavily',
    url: 'https://api.tavily.com/',
    request: (query, key) => ({
      path: 'search',
      headers: { authorization: `Bearer ${key}` },
      json: { query, max_results: MOST_RESULTS },
    }),
  },
}

export async function search(
  http: Http,
  setup: { service: SearchService; url: string; key: string },
  query: string,
  abort?: AbortSignal,
): Promise<{ url: string; title: string; snippet: string }[]> {
  const { name, url, request } = SEARCH_SERVICES[setup.service]
  const { path, ...rest } = request(query, setup.key)
  const { status, body } = await download(http, new URL(path, setup.url), { ...rest, abort })
  const check = url ? 'Check the key in Settings.' : 'Check its address, and that json is among its search formats.'
  if (status !== 200) {
    const next = USED_UP.includes(status) ? 'Its rate limit or quota is used up.' : check
    throw new MusterError('unavailable', `${name} answered with status ${status}.`, next)
  }
  try {
    return reply
      .parse(JSON.parse(body.toString()))
      .results.slice(0, MOST_RESULTS)
      .map((found) => ({ url: found.url, title: found.title ?? '', snippet: found.content ?? found.description ?? '' }))
  } catch {
    throw new MusterError('unavailable', `${name} did not answer with search results.`, check)
  }
}
