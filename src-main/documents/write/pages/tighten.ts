import type { Written } from '../../types.ts'
import type { Composed } from '../compose.ts'

export type Paged = Written & { pages: number }

/** In a longer document, one page less says nothing about how full the last one was. */
const MOST_PAGES = 6

/** Sets a short document a little tighter if that saves a page, so that no page is left with a few lines. */
export async function withoutStrayPage(
  { meta, theme }: Composed,
  write: (isTight: boolean) => Promise<Paged>,
): Promise<Written> {
  const usual = await write(false)
  if (usual.pages === 1 || usual.pages > MOST_PAGES || meta.fontsize || theme.template) return usual
  const tight = await write(true)
  return tight.pages < usual.pages ? tight : usual
}
