import { measureText } from '../../render/canvas.ts'
import { equationSpans } from '../equation-text.ts'
import { type Inline, plainText, splitLines } from '../markdown/blocks.ts'
import { type Element, type Room, type Run, sum } from './elements.ts'
import type { Style } from './styles.ts'

/** Of single spacing, as a multiple of the size. */
export const LINE_HEIGHT = 1.22
/** A shorter blank keeps its length, as for a word in a sentence. */
const STRETCHES_FROM = 14

/** The width of one line. */
export function widthOf(spans: Inline[], { font, size, bold }: Pick<Style, 'font' | 'size' | 'bold'>): number {
  return sum(
    spans.map((span) => {
      if (span.tick !== undefined) return size * 1.2
      const text = span.math ? `${plainText(equationSpans(span.math))}  ` : span.note ? '00' : span.text
      return measureText(text, { font: span.code ? 'Courier New' : font, size, bold: bold || span.bold })
    }),
  )
}

/** A guess that is good enough to tell whether elements can stay on one page. */
export function heightOf(elements: Element[], room: Room, width = room.width): number {
  return sum(
    elements.map((element) => {
      if (element.kind === 'grid') {
        const rows = element.rows.map((cells) =>
          Math.max(...cells.map((cell, at) => heightOf(cell.elements, room, element.widths[at]))),
        )
        return sum(rows) + 8 * rows.length
      }
      if (element.kind !== 'text') return 'height' in element ? element.height : 40
      const { size = room.styles[element.style].size, after = room.styles[element.style].after } = element
      const lines = splitLines(element.spans).map((line) => Math.ceil((plainText(line).length * size) / 2 / width) || 1)
      return sum(lines) * size * LINE_HEIGHT * 1.1 + after
    }),
  )
}

/** Makes the blanks of a line such as "Name: ____ Date: ____" end at the margin, however long they were typed. */
export function fitBlanks(line: Inline[], style: Style, width: number): Run[] {
  const blanks = line.filter(({ blank }) => blank)
  const label = line.filter(({ blank }) => !blank)
  const last = line.at(-1)
  if (blanks.length === 0) return line
  const typed = widthOf(blanks, style)
  const free = 0.97 * width - widthOf(label, style)
  const ends = !!last?.blank && last.text.length >= STRETCHES_FROM && !line.some(({ push }) => push)
  const stretches = ends && label.length > 0 && free > Math.min(typed, 0.2 * width)
  const fits = stretches || (free < typed && free > typed / 2)
  const scale = fits ? free / typed : Math.min(1, (0.95 * width) / typed)
  return line.map((span) => {
    if (!span.blank) return span
    return { ...span, text: '_'.repeat(Math.max(3, span.text.length * scale)), fills: stretches && span === last }
  })
}
