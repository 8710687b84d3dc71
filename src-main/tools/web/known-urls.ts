import { listDirections } from '../../projects/directions.ts'
import { readBrief } from '../../projects/projects.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ToolTables } from '../tables.ts'

const db = queryBuilder<ToolTables>()
const insertUrl = prepare((p: ToolTables['knownUrls']) => db.replaceInto('knownUrls').values({ ...p }))

/** Each URL in a text, with and without the punctuation at its end, which may belong to the sentence. */
function urlsIn(text: string): Set<string> {
  const urls = new Set<string>()
  for (const [found] of text.matchAll(/https?:\/\/[^\s<>"`[\]]{1,2000}/gi)) {
    let end = found.length
    // Text can follow a Markdown link without a space.
    const ends = [end, found.search(/\)|$/)]
    while (ends.length < 7 && /[.,;:!?)'*_]/.test(found.charAt(end - 1))) ends.push(--end)
    for (const candidate of ends.map((at) => found.slice(0, at).replaceAll('\\', '').replace(/#.*/, ''))) {
      if (URL.canParse(candidate)) urls.add(new URL(candidate).href)
    }
  }
  return urls
}

/** Only for text that no model wrote: a page, a search result or the user's own words. */
export function noteUrls(store: Store, projectId: string, text: string): void {
  const urls = urlsIn(text)
  store.write(() => {
    for (const url of urls) store.run(insertUrl({ projectId, url }))
  })
}

/** A copy of a project knows the same URLs, among them those of the plan that the user handed over. */
export function copyKnownUrls(store: Store, fromId: string, toId: string): void {
  const known = store.all(db.selectFrom('knownUrls').select('url').where('projectId', '=', fromId))
  for (const { url } of known) store.run(insertUrl({ projectId: toId, url }))
}

export function isKnownUrl(store: Store, projectId: string, { href }: URL): boolean {
  if (store.get(db.selectFrom('knownUrls').select('url').where('projectId', '=', projectId).where('url', '=', href)))
    return true
  const { brief, instructions } = readBrief(store, projectId)
  const directions = listDirections(store, projectId).map(({ text }) => text)
  return urlsIn([brief, instructions, ...directions].join('\n')).has(href)
}
