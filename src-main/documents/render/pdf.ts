import { getDocumentProxy, renderPageAsImage } from 'unpdf'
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

export async function openPdf(bytes: Uint8Array, name: string): Promise<Opened> {
  const pdf = await loadPdf(bytes, name)
  return {
    count: pdf.numPages,
    async *draw(pages, width) {
      for (const page of pages) {
        const png = await renderPageAsImage(pdf, page, { width, canvasImport: () => import('@napi-rs/canvas') })
        yield [page, new Uint8Array(png)]
      }
    },
    close: () => pdf.loadingTask.destroy(),
  }
}
