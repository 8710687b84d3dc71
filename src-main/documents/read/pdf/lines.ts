import type { Span } from '../../types.ts'
import { writeSpans } from '../markdown.ts'
import { inReadingOrder, runsRightToLeft } from './direction.ts'

/** Measured from the page's top left corner. */
export interface Box {
  left: number
  right: number
  top: number
  bottom: number
}

/** Text at a place. `y` is its baseline, counted from the top. */
interface Placed {
  text: string
  left: number
  right: number
  y: number
  size: number
}

/** One drawn letter or ligature. */
export interface Piece extends Span, Placed {
  angle: number
}

/** The words of one line up to a gap as wide as that between cells or columns. */
export interface Stretch extends Placed {
  isRightToLeft: boolean
}

/** In font sizes. */
const WORD_GAP = 0.13
const TIGHT_CELL_GAP = 0.22
const CELL_GAP = 1

/** Pieces that were drawn one after the other from left to right, and how many came before them. */
interface Run extends Omit<Placed, 'text'> {
  pieces: Piece[]
  order: number
  startsCell: boolean
}

/** In the order of drawing, which keeps the columns of an article apart. */
export function stretchesOf(pieces: Piece[], rules: Box[]): Stretch[] {
  const lines: Piece[][] = []
  let anchor: Piece | undefined
  for (const piece of pieces) {
    const isOnLine =
      anchor?.angle === piece.angle && Math.abs(piece.y - anchor.y) < 0.55 * Math.max(piece.size, anchor.size)
    if (!isOnLine) lines.push([])
    if (!isOnLine || piece.size > (anchor?.size ?? 0)) anchor = piece
    lines.at(-1)?.push(piece)
  }
  const drawsSpaces = pieces.filter(({ text }) => text === ' ').length > pieces.length / 12
  return lines.flatMap((line) => {
    const { y = 0, size = 0 } = line[0] ?? {}
    const near = rules.filter(({ top, bottom }) => top < y && bottom > y - size / 2)
    const walls = near.filter(({ top, bottom }) => bottom - top > size / 2)
    return splitLine(line, walls, drawsSpaces).map((run) => toStretch(run, near))
  })
}

function splitLine(line: Piece[], walls: Box[], drawsSpaces: boolean): Run[] {
  const isApart = (before: Run, { left, size }: Run | Piece): boolean =>
    left - before.right > CELL_GAP * Math.max(size, before.size) ||
    (left - before.right > size / 4 && walls.some((wall) => wall.left > before.right && wall.left < left))

  // Runs are sorted rather than letters, so that words printed over a line of dots stay whole.
  const runs: Run[] = []
  for (const [order, piece] of line.entries()) {
    const run = runs.at(-1)
    const isBlank = !piece.text.trim()
    const last = run?.pieces.at(-1)
    // Where spaces are drawn, even a small gap without one parts two figures.
    const startsCell =
      drawsSpaces &&
      /\d/.test(piece.text) &&
      /\S/.test(last?.text ?? '') &&
      piece.left - (last?.right ?? 0) > TIGHT_CELL_GAP * piece.size
    if (run && last && !startsCell && piece.left > last.left - last.size / 2 && !isApart(run, piece)) {
      run.pieces.push(piece)
      if (!isBlank) run.right = Math.max(run.right, piece.right)
    } else if (!isBlank) runs.push({ ...piece, pieces: [piece], order, startsCell })
  }
  const joined: Run[] = []
  for (const run of runs.sort((a, b) => a.left - b.left)) {
    const before = joined.at(-1)
    if (!before || run.startsCell || isApart(before, run)) joined.push(run)
    // Bold can be faked by printing twice.
    else if (
      Math.abs(run.right - before.right) > run.size / 10 ||
      run.pieces[0]?.text !== before.pieces.at(-run.pieces.length)?.text
    ) {
      for (const piece of run.pieces) before.pieces.push(piece)
      before.right = Math.max(before.right, run.right)
      before.order = Math.min(before.order, run.order)
    }
  }
  return joined.sort((a, b) => a.order - b.order)
}

function toStretch({ pieces, left, right }: Run, near: Box[]): Stretch {
  const { y, size } = pieces.reduce((largest, piece) => (piece.size > largest.size ? piece : largest))
  // A line that runs on past the words, such as a chart's grid, strikes nothing.
  const strikes = near.filter(
    (rule) =>
      rule.top > y - size / 2 && rule.bottom < y - size / 7 && rule.left > left - size && rule.right < right + size,
  )
  const spans: Span[] = []
  let before: Piece | undefined
  for (const piece of pieces) {
    if (before?.text === piece.text && piece.right > piece.left && Math.abs(piece.left - before.left) < size / 20)
      continue
    const middle = (piece.left + piece.right) / 2
    if (strikes.some((rule) => rule.left < middle && rule.right > middle)) piece.strike = true
    const gap = before ? piece.left - before.right : 0
    if (before && (gap > WORD_GAP * size || gap < -2 * size)) {
      const { link, strike, hidden } = before
      spans.push({
        text: ' ',
        link: link === piece.link ? link : undefined,
        strike: strike && piece.strike,
        hidden: hidden && piece.hidden,
      })
    }
    // After a digit, an exponent or a footnote's mark gets a caret, or 10⁶ would come out as 106.
    else if (before && piece.size < size && piece.y < y - size / 5)
      piece.raised = before.size < size ? before.raised : /\d/.test(before.text)
    spans.push(piece)
    // An accent has no width, and may be drawn anywhere on its letter.
    if (piece.right > piece.left) before = piece
  }
  return { text: writeSpans(inReadingOrder(spans)), left, right, y, size, isRightToLeft: runsRightToLeft(spans) }
}
