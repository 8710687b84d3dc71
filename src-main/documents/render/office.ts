import { math } from '@silurus/ooxml/math'
import { type NodeCanvasFactory, openDocxDocument, openPptxPresentation } from '@silurus/ooxml/node'
import type { Opened } from '../types.ts'
import { type Canvas, createCanvas, loadImage, Path2D } from './canvas.ts'
import { toPng } from './png.ts'

// Equations are drawn through this global, which Node lacks.
Object.assign(globalThis, { Path2D })

const factory: NodeCanvasFactory = {
  createCanvas: (width, height) => createCanvas(width, height),
  loadImage: (bytes) => loadImage(new Uint8Array(bytes)),
}

export interface Paging {
  pages: number
  headings: { text: string; page: number }[]
}

export async function openDocx(bytes: Uint8Array): Promise<Opened> {
  const session = await openDocxDocument(bytes, { factory, math })
  return {
    count: session.pageCount,
    async *draw(pages, width, withRuns) {
      for (const page of pages) {
        const drawn: { text: string; x: number; y: number; w: number; h: number; fontSize: number }[] = []
        const onTextRun = withRuns ? (run: (typeof drawn)[number]): void => void drawn.push(run) : undefined
        const canvas = (await session.renderPage(page - 1, { width, dpr: 1, onTextRun })) as Canvas
        const { height } = canvas
        const runs = drawn.map(({ text, x, y, w, h, fontSize }) => ({
          text,
          x: x / width,
          y: y / height,
          width: w / width,
          height: h / height,
          size: fontSize / height,
        }))
        yield [page, toPng(canvas), runs]
      }
    },
    close: () => session.close(),
  }
}

/** The page count of a Word file, and the page of each heading that is not in a table. */
export async function outlineDocx(bytes: Uint8Array): Promise<Paging> {
  const session = await openDocxDocument(bytes, { factory, math })
  try {
    const outline = (await session.getOutline()).filter(({ source }) => source.path.length === 1)
    return {
      pages: session.pageCount,
      headings: outline.map(({ text, pageIndex = 0 }) => ({ text, page: pageIndex + 1 })),
    }
  } finally {
    await session.close()
  }
}

export async function openPptx(bytes: Uint8Array): Promise<Opened> {
  const session = await openPptxPresentation(bytes, { math })
  return {
    count: session.slideCount,
    async *draw(pages, width) {
      let page = 0
      for await (const slide of session.slides()) {
        if (!pages.includes(++page)) continue
        const canvas = createCanvas(width, Math.round((width * session.slideHeight) / session.slideWidth))
        await session.renderSlide(canvas, slide, { width, dpr: 1, factory })
        yield [page, toPng(canvas)]
        if (page === pages.at(-1)) return
      }
    },
    close: () => session.close(),
  }
}
