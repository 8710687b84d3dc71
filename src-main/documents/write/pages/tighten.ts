import type { Written } from '../../types.ts'
import type { Composed } from '../compose.ts'

/** In a longer document, one page less says nothing about how full the last one was. */
const MOST_PAGES = 6

/** Sets a short document a little tighter if that saves a page, so that no page is left with a few lines. */
export async function withoutStrayPage(
  { meta, theme }: Composed,
  write: (isTight: boolean) => Promise<Written>,
): Promise<Written> {
  const usual = await write(false)
  const { pages = 1 } = usual
  if (pages === 1 || pages > MOST_PAGES || meta.fontsize || theme.template) return usual
  const tight = await write(true)
  return (tight.pages ?? pages) < pages ? tight : usual
}
