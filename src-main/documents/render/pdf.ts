import { getDocumentProxy, renderPageAsImage } from 'unpdf'
import { passwordProtected } from '../read/office.ts'
import type { Opened } from '../types.ts'

export async function openPdf(bytes: Uint8Array, name: string): Promise<Opened> {
  // Without `verbosity` the parser prints its warnings to standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? passwordProtected(name) : error
  })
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
