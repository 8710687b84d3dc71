import { math } from '@silurus/ooxml/math'
import {
  type DocxDocumentSession as Session,
  type NodeCanvasFactory,
  openDocxDocument,
  openPptxPresentation,
} from '@silurus/ooxml/node'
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

const layOut = (bytes: Uint8Array): Promise<Session> => openDocxDocument(bytes, { factory, math })

/** The Word file that was laid out last. Laying out is the slow part, and a file is usually drawn right after it is written. */
let kept: { bytes: Buffer; session: Session } | undefined

async function keep(bytes: Uint8Array, session: Session): Promise<void> {
  const before = kept
  kept = { bytes: Buffer.from(bytes), session }
  await before?.session.close()
}

export async function openDocx(bytes: Uint8Array): Promise<Opened> {
  const known = kept?.bytes.equals(bytes) ? kept.session : undefined
  if (known) kept = undefined
  const session = known ?? (await layOut(bytes))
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
    close: () => keep(bytes, session),
  }
}

/**
 * Lays out the draft of a Word file, and has `finish` write the file with the page count and the page of each heading
 * that is not in a table. The renderer works out page numbers itself, so a draft of several pages looks like its file.
 */
export async function paginateDocx(
  draft: Uint8Array,
  finish: (paging: Paging) => Uint8Array,
): Promise<{ bytes: Uint8Array; pages: number }> {
  const session = await layOut(draft)
  let shown = draft
  try {
    const outline = (await session.getOutline()).filter(({ source }) => source.path.length === 1)
    const pages = session.pageCount
    const bytes = finish({ pages, headings: outline.map(({ text, pageIndex = 0 }) => ({ text, page: pageIndex + 1 })) })
    if (pages > 1) shown = bytes
    return { bytes, pages }
  } finally {
    await keep(shown, session)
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
