import { oneLine } from '../../../contract/format.ts'
import { drawScan, loadPdf } from '../../render/pdf.ts'
import type { Parsed, Reading } from '../../types.ts'
import { picture } from '../markdown.ts'
import { joinParts, type PartBody } from '../parts.ts'
import { RECOGNISED, withRecognised } from '../scans/scanned-page.ts'
import { describeFields, type Widget, withTicks } from './form-fields.ts'
import { layOut } from './layout.ts'
import { type Box, stretchesOf } from './lines.ts'
import { holds, type Marks, marksOf, type PdfPage } from './marks.ts'

interface Annotation extends Widget {
  subtype: string
  rect: number[]
  quadPoints?: ArrayLike<number>
  url?: string
  titleObj?: { str: string }
  contentsObj?: { str: string }
}

/** Pixels per point: 200 dots per inch, above which recognition gets slower and no better. */
const SCAN_SCALE = 200 / 72
const WIDEST_SCAN = 3500
/** A copier's stamp, or a heading above a pasted scan, is shorter than this. */
const FEW_LETTERS = 600
/** Shares of a page. */
const LARGE_PICTURE = 0.15
const NOTABLE_PICTURE = 0.05
/** Fewer shapes than this cannot be letters. */
const MANY_SHAPES = 20

export async function readPdf(bytes: Buffer, name: string, reading: Reading): Promise<Parsed> {
  const pdf = await loadPdf(bytes, name, { maxImageSize: 0 })
  const pages: PartBody[] = []
  /** The width at which to draw each scanned page, by its number. */
  const scans = new Map<number, number>()
  try {
    for (let number = 1; number <= pdf.numPages; number++) {
      const { scanWidth, ...body } = await readPage(await pdf.getPage(number))
      pages.push({ name: String(number), ...body })
      if (scanWidth) scans.set(number, scanWidth)
    }
  } finally {
    await pdf.loadingTask.destroy()
  }
  if (scans.size > 0) {
    let opened: ReturnType<typeof loadPdf> | undefined
    const found = await reading
      .recognise(bytes, [...scans.keys()], async (page) =>
        drawScan(await (opened ??= loadPdf(bytes, name)), page, scans.get(page) ?? 0),
      )
      .finally(async () => (await opened)?.loadingTask.destroy())
    for (const [at, page] of pages.entries()) if (scans.has(at + 1)) pages[at] = withRecognised(page, found.get(at + 1))
  }
  return joinParts(
    'page',
    pages.map((page) => ({ ...page, text: page.text || '(This page has no text.)' })),
  )
}

async function readPage(page: PdfPage): Promise<Omit<PartBody, 'name'> & { scanWidth?: number }> {
  const marks = await marksOf(page)
  const annotations: Annotation[] = await page.getAnnotations()
  page.cleanup()
  for (const annotation of annotations) markText(annotation, marks)
  const { pieces, rules, pictures, shapes, hasTextLayer } = marks
  const words = stretchesOf(pieces, rules)
  const fields = annotations.flatMap((one) => (one.subtype === 'Widget' ? { ...one, box: marks.boxOf(one.rect) } : []))
  const asides = [...describeFields(fields, words), ...annotations.flatMap(commentText)]
  const text = [layOut(withTicks(words, fields), rules), ...asides].filter(Boolean).join('\n')
  if (hasTextLayer) return { text: `${RECOGNISED}\n${text}`, recognised: true }

  const areaOf = ({ left, right, top, bottom }: Box): number => (right - left) * (bottom - top)
  const pictured = pictures.reduce((sum, box) => sum + areaOf(box), 0) / areaOf(marks.page)
  const letters = pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece.text)).length
  // A font without a table of its characters gives signs of no script.
  const isGarbled = pieces.filter((piece) => /[\p{Co}\uFFFD]/u.test(piece.text)).length > letters
  const isScan =
    letters === 0
      ? pictured > 0 || shapes > MANY_SHAPES || pieces.length > 0
      : letters < FEW_LETTERS && pictured > LARGE_PICTURE
  if (isScan || isGarbled)
    return {
      text: isGarbled ? '' : text,
      scanWidth: Math.min(
        marks.page.right * SCAN_SCALE,
        WIDEST_SCAN * Math.min(1, marks.page.right / marks.page.bottom),
      ),
    }
  return { text: pictured > NOTABLE_PICTURE ? `${text}\n${picture()}` : text }
}

/** A link, or a reviewer's stroke, is a rectangle over the words that it concerns. */
function markText({ subtype, url, rect, quadPoints = [] }: Annotation, { pieces, boxOf }: Marks): void {
  if (!url && subtype !== 'StrikeOut') return
  const points = Array.from(quadPoints)
  const lines = Array.from({ length: points.length / 8 }, (_, line) => points.slice(line * 8 + 2, line * 8 + 6))
  const boxes = (lines.length > 0 ? lines : [rect]).map(boxOf)
  for (const piece of pieces)
    if (boxes.some((box) => holds(box, piece))) Object.assign(piece, url ? { link: url } : { strike: true })
}

function commentText({ subtype, titleObj, contentsObj }: Annotation): string[] {
  if (!contentsObj?.str || ['Widget', 'Popup', 'Link'].includes(subtype)) return []
  return [`(Comment${titleObj?.str ? ` by ${titleObj.str}` : ''}: ${oneLine(contentsObj.str)})`]
}
