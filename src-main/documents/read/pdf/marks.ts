// What a PDF page draws, taken from its operators. The parser's own text has lost colours, lines and the bounds of
// ligatures, which tell hidden text, struck text, cells and the order of Arabic letters.
import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf'
import type { Box, Piece } from './lines.ts'

export type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>
type Matrix = [number, number, number, number, number, number]

export interface Marks {
  pieces: Piece[]
  /** Thin lines, level or upright. */
  rules: Box[]
  pictures: Box[]
  /** How many shapes it draws. Letters can be drawn as shapes. */
  shapes: number
  /** Most of its text lies unseen over a picture, as a scanner's own recognition leaves it. */
  hasTextLayer: boolean
  /** The page's box for a rectangle in the file's own coordinates. */
  boxOf: (rectangle: number[]) => Box
  page: Box
}

interface Font {
  fontMatrix?: number[]
  vertical?: boolean
}
type Glyph = { unicode: string; width: number; isSpace: boolean } | number

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0]
const RULE_POINTS = 3
const SMALLEST_PICTURE = 30
const WHITE = /^#(?:f[a-f]){3}$/
/** By the number of a path's step: move, line, two kinds of curve, close. */
const STEP_LENGTHS = [2, 2, 6, 4, 0]
/** Ligatures, the shapes that Arabic letters take, and Chinese radicals that stand in for characters. */
const SHAPED = /[\u2E80-\u2FDF\uFB00-\uFDFF\uFE70-\uFEFC]/g

// Loaded here, so that a parser that cannot start is not taken for a damaged file.
const { OPS, AnnotationMode } = await getResolvedPDFJS()
const FILLS = [OPS.fill, OPS.eoFill, OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke]

const times = ([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
]

function boxAt(
  [a, b, c, d, e, f]: Matrix,
  [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: ArrayLike<number> & Iterable<number>,
): Box {
  const [xs, ys] = [
    [a * x0 + c * y0 + e, a * x1 + c * y1 + e],
    [b * x0 + d * y0 + f, b * x1 + d * y1 + f],
  ]
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) }
}

export const holds = (box: Box, { left, right, y, size }: Piece): boolean =>
  box.left <= (left + right) / 2 &&
  box.right >= (left + right) / 2 &&
  box.top <= y - size / 3 &&
  box.bottom >= y - size / 3

/** The straight, thin stretches of a path. */
function rulesOf(path: ArrayLike<number>, matrix: Matrix): Box[] {
  const rules: Box[] = []
  let [start, from] = [
    [0, 0],
    [0, 0],
  ]
  for (let at = 0; at < path.length;) {
    const step = path[at] ?? 0
    at += 1 + (STEP_LENGTHS[step] ?? 0)
    const to = step === 4 ? start : [path[at - 2] ?? 0, path[at - 1] ?? 0]
    if (step === 0) start = to
    if (step === 1 || step === 4) {
      const box = boxAt(matrix, [...from, ...to])
      const [width, height] = [box.right - box.left, box.bottom - box.top]
      if (Math.min(width, height) < 0.5 && Math.max(width, height) > RULE_POINTS) rules.push(box)
    }
    from = to
  }
  return rules
}

/** `page` comes from a document that was opened without its pictures, which would take long to decode. */
export async function marksOf(page: PdfPage): Promise<Marks> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE })
  const viewport = page.getViewport({ scale: 1 })
  const whole = { left: 0, top: 0, right: viewport.width, bottom: viewport.height }
  const [pieces, unpainted]: [Piece[], Piece[]] = [[], []]
  const [rules, pictures, backgrounds]: [Box[], Box[], Box[]] = [[], [], []]
  let state = {
    matrix: viewport.transform as Matrix,
    font: {} as Font,
    size: 0,
    letterGap: 0,
    wordGap: 0,
    stretch: 1,
    leading: 0,
    rise: 0,
    mode: 0,
    isWhite: false,
    alpha: 1,
  }
  const saved: (typeof state)[] = []
  let [line, cursor] = [IDENTITY, IDENTITY]
  let shapes = 0
  /** A picture that was left out shows as a change of scale after which nothing is painted. */
  let frame: Box | undefined

  const moveTo = (x: number, y: number): unknown => (cursor = line = times(line, [1, 0, 0, 1, x, y]))
  const fontNamed = (name: string): Promise<Font> => new Promise((resolve) => page.commonObjs.get(name, resolve))

  function show(glyphs: Glyph[]): void {
    const { font, size, stretch, mode } = state
    const flow: Matrix = font.vertical ? [0, -1, 1, 0, 0, 0] : [Math.sign(size) * stretch, 0, 0, 1, 0, state.rise]
    const [a, b, c, d, e, f] = times(times(state.matrix, cursor), flow)
    const scale = Math.hypot(a, b) || 1
    const [cos, sin] = [a / scale, b / scale]
    const angle = Math.round(Math.atan2(b, a) * 10)
    const height = Math.abs(size) * Math.hypot(c, d)
    // A font of drawn letters can have any unit, so its nominal size says nothing.
    const unit = font.fontMatrix?.[0] ?? 0.001
    const em = unit !== 0.001 && height < 2 ? 10 : height
    let along = 0
    for (const glyph of glyphs) {
      if (typeof glyph === 'number') {
        along -= ((font.vertical ? -glyph : glyph) * Math.abs(size)) / 1000
        continue
      }
      const width = Math.abs(size) * (font.vertical ? 1 : glyph.width * unit)
      // Turned text is measured along its own line.
      const left = e * cos + f * sin + along * scale
      const text = glyph.unicode.replace(SHAPED, (sign) => sign.normalize('NFKC')).replace(/[\p{Cc}\s]/gu, ' ')
      const piece: Piece = { text, left, right: left + width * scale, y: f * cos - e * sin, size: em, angle }
      const spot = { ...piece, left: e + along * a, right: e + along * a, y: f + along * b, size: 0 }
      const isBlank =
        state.isWhite && mode === 0 && ![backgrounds, pictures].some((boxes) => boxes.some((box) => holds(box, spot)))
      if (mode % 4 === 3 || state.alpha === 0) unpainted.push(piece)
      if (isBlank || em < 1.5 || !holds(whole, spot)) piece.hidden = true
      pieces.push(piece)
      const gap = state.letterGap + (glyph.isSpace ? state.wordGap : 0)
      // Spaced-out letters are still one word.
      if (gap > 0 && gap < Math.abs(size) / 5) piece.right += gap * scale
      along += width + gap
    }
    cursor = times(cursor, [1, 0, 0, 1, along * flow[0], along * flow[1]])
    frame = undefined
  }

  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index]
    switch (operator) {
      case OPS.save:
      case OPS.paintFormXObjectBegin:
        saved.push({ ...state })
        if (args?.[0]) state.matrix = times(state.matrix, args[0])
        break
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        if (
          frame &&
          Math.min(frame.right - frame.left, frame.bottom - frame.top) > 2 &&
          frame.right - frame.left > SMALLEST_PICTURE
        )
          pictures.push(frame)
        frame = undefined
        state = saved.pop() ?? state
        break
      case OPS.transform:
        state.matrix = times(state.matrix, args)
        frame = boxAt(state.matrix, [0, 0, 1, 1])
        break
      case OPS.constructPath: {
        const [paint, [path], bounds] = args
        if (paint === OPS.endPath || !path) break
        shapes++
        frame = undefined
        if (FILLS.includes(paint) && !state.isWhite) backgrounds.push(boxAt(state.matrix, bounds))
        for (const rule of rulesOf(path, state.matrix)) rules.push(rule)
        break
      }
      case OPS.shadingFill:
        backgrounds.push(whole)
        frame = undefined
        break
      case OPS.setFillRGBColor:
      case OPS.setFillColorN:
        state.isWhite = WHITE.test(args[0])
        break
      case OPS.setGState:
        for (const [key, value] of args[0]) {
          if (key === 'ca') state.alpha = value
          if (key === 'Font') [state.font, state.size] = [await fontNamed(value[0]), value[1]]
        }
        break
      case OPS.setFont:
        ;[state.font, state.size] = [await fontNamed(args[0]), args[1]]
        break
      case OPS.beginText:
      case OPS.setTextMatrix:
        cursor = line = args?.[0] ?? IDENTITY
        break
      case OPS.setLeadingMoveText:
        state.leading = -args[1]
        moveTo(args[0], args[1])
        break
      case OPS.moveText:
        moveTo(args[0], args[1])
        break
      case OPS.nextLine:
        moveTo(0, -state.leading)
        break
      case OPS.setLeading:
        state.leading = args[0]
        break
      case OPS.setCharSpacing:
        state.letterGap = args[0]
        break
      case OPS.setWordSpacing:
        state.wordGap = args[0]
        break
      case OPS.setHScale:
        state.stretch = args[0] / 100
        break
      case OPS.setTextRise:
        state.rise = args[0]
        break
      case OPS.setTextRenderingMode:
        state.mode = args[0]
        break
      case OPS.showText:
        show(args[0])
    }
  }
  // A scanner may also draw its text first and the picture over it.
  const hasTextLayer = pictures.length > 0 && unpainted.length > pieces.length / 2
  if (!hasTextLayer) for (const piece of unpainted) piece.hidden = true
  const boxOf = (rectangle: number[]): Box => boxAt(viewport.transform as Matrix, rectangle)
  return { pieces, rules, pictures, shapes, hasTextLayer, boxOf, page: whole }
}
