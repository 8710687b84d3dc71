import { openPicture } from '../../render/picture.ts'
import type { Parsed, Reading } from '../../types.ts'
import { joinParts } from '../parts.ts'
import { withRecognised } from './scanned-page.ts'

/** A phone's photo has more pixels than recognition can use, and a screenshot's letters have too few. */
const LONGEST_SIDE = 3000
const SHORTEST_WIDTH = 1400

/** A picture reads as one page, and a fax as several. */
export async function readPicture(bytes: Buffer, _name: string, reading: Reading): Promise<Parsed> {
  const frames = await openPicture(bytes)
  const pages = frames.map((_, at) => at + 1)
  const found = await reading.recognise(bytes, pages, async (page) => {
    const canvas = await frames[page - 1]?.((width, height) =>
      Math.min(LONGEST_SIDE / Math.max(width, height), width < SHORTEST_WIDTH ? 2 : 1),
    )
    if (!canvas) throw new Error('The page is missing.')
    return canvas.encode('jpeg', 95)
  })
  return joinParts(
    'page',
    pages.map((page) => withRecognised({ name: String(page), text: '' }, found.get(page))),
  )
}
