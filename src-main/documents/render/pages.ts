import { MusterError } from '../../contract/errors.ts'
import type { Opened, PagedFormat, PageRequest, Pages } from '../types.ts'
import { pagedFormatOf } from './paged.ts'

const openers: Record<PagedFormat, (bytes: Uint8Array, name: string) => Promise<Opened>> = {
  pdf: async (bytes, name) => (await import('./pdf.ts')).openPdf(bytes, name),
  docx: async (bytes) => (await import('./office.ts')).openDocx(bytes),
  pptx: async (bytes) => (await import('./office.ts')).openPptx(bytes),
}

/** Lays the real file out, and draws the pages asked for that it has. It is slow, so it runs in a worker. */
export async function drawPages(
  bytes: Uint8Array,
  name: string,
  { pages = [], width = 1200, runs: withRuns }: PageRequest = {},
): Promise<Pages> {
  const format = pagedFormatOf(name)
  if (!format) throw new MusterError('invalid', `${name} has no pages.`, 'Only PDF, Word and PowerPoint files have.')
  const { count, draw, close } = await openers[format](bytes, name)
  try {
    const wanted = [...new Set(pages)].filter((page) => page >= 1 && page <= count).sort((a, b) => a - b)
    const pictures: Pages['pictures'] = []
    if (wanted.length > 0)
      for await (const [page, png, runs] of draw(wanted, width, withRuns)) pictures.push({ page, png, runs })
    return { count, pictures }
  } finally {
    await close()
  }
}
