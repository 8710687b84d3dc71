import { getDocumentProxy, renderPageAsImage } from 'unpdf'
import { passwordProtected } from '../read/office.ts'
import type { Opened } from '../types.ts'
import type { Canvas } from './canvas.ts'
import { toPng } from './png.ts'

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

/** The PDF library has its canvas encode each page, so that canvas is given the quicker encoder. */
async function canvasImport(): Promise<typeof import('@napi-rs/canvas')> {
  const library = await import('@napi-rs/canvas')
  function createCanvas(width: number, height: number): Canvas {
    const canvas = library.createCanvas(width, height)
    return Object.assign(canvas, { encode: async () => toPng(canvas) })
  }
  return { ...library, createCanvas: createCanvas as typeof library.createCanvas }
}

export async function openPdf(bytes: Uint8Array, name: string): Promise<Opened> {
  const pdf = await loadPdf(bytes, name)
  return {
    count: pdf.numPages,
    async *draw(pages, width) {
      for (const page of pages) {
        const png = await renderPageAsImage(pdf, page, { width, canvasImport })
        yield [page, new Uint8Array(png)]
      }
    },
    close: () => pdf.loadingTask.destroy(),
  }
}
