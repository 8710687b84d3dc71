import { z } from 'zod'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { SearchService, WebSettings } from '../../contract/tools.ts'
import { defineTool, type Tool, type ToolServices } from '../tool.ts'
import { webUrl } from './address.ts'
import { noteUrls } from './known-urls.ts'
import { approvalToLeave, rememberHost } from './leaving.ts'
import { search, SEARCH_SERVICES } from './search-services.ts'
import { readWebSettings, writeWebSettings } from './settings.ts'

/** Named by address, so that a key goes only where it was saved for. */
const keyName = (url: string): string => `search:${url}`

export async function setSearch(
  { store, keys, http }: ToolServices,
  { service, url: given, apiKey }: { service: SearchService | null; url?: string; apiKey?: string },
): Promise<WebSettings> {
  const before = readWebSettings(store).search
  let setup: WebSettings['search'] = null
  if (service) {
    const { name, url: hosted } = SEARCH_SERVICES[service]
    const address = given || hosted
    if (!address) throw new MusterError('invalid', `${name} needs the address of your server.`)
    const { origin, pathname } = webUrl(address)
    setup = { service, url: origin + pathname.replace(/(\/search)?\/?$/, '/') }
    const key = apiKey || (await keys.get(keyName(setup.url))) || ''
    if (hosted && !/^[!-~]+$/.test(key))
      throw new MusterError('invalid', `${name} needs a key.`, 'Paste it as the service shows it.')
    await search(http, { ...setup, key }, 'weather')
    if (hosted) await keys.set(keyName(setup.url), key)
  }
  if (before && before.url !== setup?.url) await keys.remove(keyName(before.url))
  return writeWebSettings(store, { search: setup })
}

const SEARCH = {
  name: 'web_search',
  description: 'Search the web. Fetch a result before you rely on it or cite it.',
  input: z.object({ query: z.string().trim().min(1).max(400) }),
  effect: 'read',
  describe: ({ query }: { query: string }) => `Searched the web for "${clip(query, 200)}"`,
} as const
const NOTHING = 'The search found nothing. Try other words.'
const MOST_SOURCES = 15

/** Searches through the provider of the job's model, whose address is `url`. */
export function providerSearch(services: ToolServices, url: URL): Tool {
  const { store } = services
  return defineTool({
    ...SEARCH,
    approval: (_, { projectId }) => approvalToLeave(services, projectId, url, 'search'),
    async run({ query }, { projectId, pageChars, search }) {
      rememberHost(store, projectId, url)
      const { summary, sources } = await search(query)
      // Without sources, the summary could only have come from the model's memory.
      if (sources.length === 0) return { text: NOTHING }
      // The summary's addresses are not noted, because a model wrote them.
      noteUrls(store, projectId, sources.map((source) => source.url).join('\n'))
      const list = [...new Map(sources.map((source) => [source.url, source])).values()]
        .sort((a, b) => Number(summary.includes(b.url)) - Number(summary.includes(a.url)))
        .slice(0, MOST_SOURCES)
        .map((source) => `${source.url} ${clip(source.title ?? '', 200)}`.trim())
      const said = summary.replaceAll(/[?&]utm_source=openai/g, '')
      return { text: clip(`Sources:\n${list.join('\n')}\n\nA model's summary of them, unchecked:\n${said}`, pageChars) }
    },
  })
}

export function webSearch(services: ToolServices): Tool {
  const { store, keys, http } = services

  function current(): NonNullable<WebSettings['search']> {
    const setup = readWebSettings(store).search
    if (!setup) throw new MusterError('unavailable', 'No search service is set up.')
    return setup
  }

  return defineTool({
    ...SEARCH,
    approval: (_, { projectId }) => approvalToLeave(services, projectId, new URL(current().url), 'search'),
    async run({ query }, { projectId, pageChars, abort }) {
      const setup = current()
      rememberHost(store, projectId, new URL(setup.url))
      const results = await search(http, { ...setup, key: (await keys.get(keyName(setup.url))) ?? '' }, query, abort)
      const text = results
        .map(({ url, title, snippet }) => `${clip(title, 200)}\n${url}\n${clip(snippet, 400)}`)
        .join('\n\n')
      noteUrls(store, projectId, text)
      return { text: clip(text, pageChars) || NOTHING }
    },
  })
}
