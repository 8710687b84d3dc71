import { getDocumentProxy, renderPageAsImage } from 'unpdf'
import type { TextRun } from '../../contract/files.ts'
import { passwordProtected } from '../read/office.ts'
import type { Opened } from '../types.ts'

export function loadPdf(
  bytes: Uint8Array,
  name: string,
  options: { maxImageSize?: number } = {},
): ReturnType<typeof getDocumentProxy> {
  // Without `verbosity` the parser prints its warnings to standard output.
  return getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, ...options }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? passwordProtected(name) : error
  })
}

/** How far letters reach below their baseline, as a share of the font size. */
const DESCENT = 0.25

async function runsOf(pdf: Awaited<ReturnType<typeof loadPdf>>, number: number): Promise<TextRun[]> {
  const page = await pdf.getPage(number)
  const view = page.getViewport({ scale: 1 })
  return (await page.getTextContent()).items.flatMap((item) => {
    if (!('str' in item) || !item.str.trim()) return []
    const [x = 0, baseline = 0] = view.convertToViewportPoint(item.transform[4], item.transform[5]) as number[]
    const size = item.height / view.height
    return {
      text: item.str,
      x: x / view.width,
      y: baseline / view.height - size,
      width: item.width / view.width,
      height: size * (1 + DESCENT),
      size,
    }
  })
}

const canvasImport = (): Promise<typeof import('@napi-rs/canvas')> => import('@napi-rs/canvas')

/** A page's picture for text recognition. Packing a scan as a PNG takes several times as long as drawing it. */
export async function drawScan(
  pdf: Awaited<ReturnType<typeof loadPdf>>,
  page: number,
  width: number,
): Promise<Uint8Array> {
  return new Uint8Array(await renderPageAsImage(pdf, page, { width, canvasImport, format: 'jpeg', quality: 1 }))
}

export async function openPdf(bytes: Uint8Array, name: string): Promise<Opened> {
  const pdf = await loadPdf(bytes, name)
  return {
    count: pdf.numPages,
    async *draw(pages, width, withRuns) {
      for (const page of pages) {
        const png = await renderPageAsImage(pdf, page, { width, canvasImport })
        yield [page, new Uint8Array(png), withRuns ? await runsOf(pdf, page) : undefined]
      }
    },
    close: () => pdf.loadingTask.destroy(),
  }
}
