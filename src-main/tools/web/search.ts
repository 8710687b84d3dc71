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

export function webSearch(services: ToolServices): Tool {
  const { store, keys, http } = services

  function current(): NonNullable<WebSettings['search']> {
    const setup = readWebSettings(store).search
    if (!setup) throw new MusterError('unavailable', 'No search service is set up.')
    return setup
  }

  return defineTool({
    name: 'web_search',
    description: 'Search the web. Fetch a result before you rely on it or cite it.',
    input: z.object({ query: z.string().trim().min(1).max(400) }),
    effect: 'read',
    describe: ({ query }) => `Searched the web for "${clip(query, 200)}"`,
    approval: (_, { projectId }) => approvalToLeave(services, projectId, new URL(current().url), 'search'),
    async run({ query }, { projectId, pageChars, abort }) {
      const setup = current()
      rememberHost(store, projectId, new URL(setup.url))
      const results = await search(http, { ...setup, key: (await keys.get(keyName(setup.url))) ?? '' }, query, abort)
      const text = results
        .map(({ url, title, snippet }) => `${clip(title, 200)}\n${url}\n${clip(snippet, 400)}`)
        .join('\n\n')
      noteUrls(store, projectId, text)
      return { text: clip(text, pageChars) || 'The search found nothing. Try other words.' }
    },
  })
}
