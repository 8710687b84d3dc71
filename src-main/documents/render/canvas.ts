import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createCanvas, GlobalFonts } from '@napi-rs/canvas'

export { type Canvas, createCanvas, loadImage, Path2D } from '@napi-rs/canvas'

/** Free fonts whose letters are exactly as wide as those of the usual Office fonts, so that lines break alike. */
export const STAND_INS: Record<string, string> = {
  Arial: 'Liberation Sans',
  Helvetica: 'Liberation Sans',
  Calibri: 'Carlito',
  'Calibri Light': 'Carlito',
  Cambria: 'Caladea',
  'Times New Roman': 'Liberation Serif',
  'Courier New': 'Liberation Mono',
}

const SHIPPED = {
  'Liberation Sans': ['Regular', 'Bold', 'Italic', 'BoldItalic'].map(
    (face) => `pdfjs-dist/standard_fonts/LiberationSans-${face}.ttf`,
  ),
  Carlito: ['400Regular', '700Bold', '400Regular_Italic', '700Bold_Italic'].map(
    (face) => `@expo-google-fonts/carlito/${face}/Carlito_${face}.ttf`,
  ),
}

for (const [font, files] of Object.entries(SHIPPED)) {
  if (GlobalFonts.has(font)) continue
  for (const file of files) GlobalFonts.register(readFileSync(createRequire(import.meta.url).resolve(file)))
}

const ruler = createCanvas(1, 1).getContext('2d')

// An alias in the canvas library covers only a font's regular face, so stand-ins are named whenever a font is set.
const contexts: object = Object.getPrototypeOf(ruler)
const fontProperty = Object.getOwnPropertyDescriptor(contexts, 'font')
const OFFICE_FONT = new RegExp(`(?<=px |, ?)"?(${Object.keys(STAND_INS).join('|')})"?(?=,|$)`, 'g')
// Office programs replace a missing serif font with another serif one, which is wider than the canvas's own choice.
const SERIF_FONT =
  /(?<=px |, ?)"?(?:Georgia|Garamond|Palatino(?: Linotype)?|Book Antiqua|Bookman Old Style|Baskerville|Century|Constantia|Caladea)"?(?=,|$)/
Object.defineProperty(contexts, 'font', {
  ...fontProperty,
  set(font: string) {
    const named = font.replaceAll(OFFICE_FONT, (_, name: string) => `"${name}", "${STAND_INS[name]}"`)
    fontProperty?.set?.call(this, named.replace(SERIF_FONT, '$&, "Noto Serif", "DejaVu Serif", "Times New Roman"'))
  },
})

/** Office spaces lines of Calibri by these shares of its size. The canvas reports a fifth less, without the line gap. */
const CALIBRI = { font: /([\d.]+)px "?(?:Calibri|Carlito)\b/, ascent: 0.952, descent: 0.268 }
const measure: typeof ruler.measureText = Reflect.get(contexts, 'measureText')
Object.defineProperty(contexts, 'measureText', {
  value(this: typeof ruler, text: string): ReturnType<typeof measure> {
    const metrics = measure.call(this, text)
    const size = Number(CALIBRI.font.exec(this.font)?.[1])
    if (!size) return metrics
    return Object.defineProperties(metrics, {
      fontBoundingBoxAscent: { value: size * CALIBRI.ascent },
      fontBoundingBoxDescent: { value: size * CALIBRI.descent },
    })
  },
})

/** Scripts whose letters are each as wide as the type is high, in whichever font shows them. */
const FULL_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uff60\p{Emoji_Presentation}]/gu
let rulerFont = ''

/** The width of one line, in the unit of `size`. A font that is not installed is measured as Arial. */
export function measureText(
  text: string,
  { font, size, bold }: { font: string; size: number; bold?: boolean },
): number {
  const wanted = `${bold ? 'bold ' : ''}100px "${font.replaceAll(/["\\]/g, '')}", Arial`
  if (wanted !== rulerFont) ruler.font = rulerFont = wanted
  const narrow = text.replaceAll(FULL_WIDTH, '')
  return (ruler.measureText(narrow).width / 100 + (text.match(FULL_WIDTH)?.length ?? 0)) * size
}
