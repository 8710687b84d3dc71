import type { NodeTypstDocument } from '@myriaddreamin/typst-ts-node-compiler'
import { drawChart } from '../../contract/chart-drawing.ts'
import type { Chart } from '../../contract/chart.ts'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Materials } from '../materials.ts'
import type { Written } from '../types.ts'
import { compose } from './compose.ts'
import { flowColors } from './flow-layout.ts'
import type { Theme } from './look.ts'
import { type Inline, plainText } from './markdown/blocks.ts'
import { xml } from './office/xml.ts'
import { HANG } from './pages/arrange.ts'
import type { Element } from './pages/elements.ts'
import { layOut, listedHeadings } from './pages/layout.ts'
import { LINE_HEIGHT } from './pages/measure.ts'
import { compile, compiler } from './typst/compile.ts'
import type { Field } from './typst/fields.ts'
import { fontsFor } from './typst/fonts.ts'
import { typstMath } from './typst/math.ts'
import { TEMPLATE } from './typst/template.ts'

/** A chart is drawn with text of 12 units, which is to be 9 points on the page. */
const CHART_UNITS_A_POINT = 12 / 9

export async function writePdf(markdown: string, _name: string, materials: Materials): Promise<Written> {
  const composed = await compose(markdown, materials)
  const theme = { ...composed.theme, template: undefined }
  const layout = await layOut({ ...composed, theme })
  const { styles, remarks } = layout
  if (composed.meta.template) remarks.push('A template does not apply to a PDF. Set accent, font and logo instead.')
  const fonts = Object.fromEntries(Object.values(styles).map(({ font }) => [font, fontsFor(font, markdown)]))
  const listed = new Set<Element>(listedHeadings(layout))
  const files = new Map<string, Uint8Array>()
  const withMath = (spans: Inline[]): Inline[] =>
    spans.map((span) => (span.math ? { ...span, math: typstMath(span.math) } : span))

  /** Adds what the template cannot work out. */
  function prepare(element: Element): object {
    switch (element.kind) {
      case 'text': {
        const own = Object.fromEntries(Object.entries(element).filter(([, value]) => value !== undefined))
        const style = styles[element.style]
        const heading = style.level && { listed: listed.has(element), plain: plainText(element.spans) }
        return { ...style, ...own, ...heading, spans: withMath(element.spans) }
      }
      case 'grid':
        return {
          ...element,
          rows: element.rows.map((row) => row.map((cell) => ({ ...cell, elements: cell.elements.map(prepare) }))),
        }
      case 'picture': {
        const file = `${files.size}.${element.picture.type}`
        files.set(file, element.picture.bytes)
        return { ...element, picture: undefined, file: `/${file}` }
      }
      case 'chart':
        return { ...element, svg: toSvg(element.chart, element.width, theme, fonts[theme.font]) }
      case 'flow': {
        const boxes = element.layout.boxes.map((box) => ({ ...box, ...flowColors(box.shape, theme) }))
        return { ...element, layout: { ...element.layout, boxes } }
      }
      case 'math':
        return { ...element, math: typstMath(element.tex) }
      default:
        return element
    }
  }

  const document = JSON.stringify({
    ...layout,
    title: clip(composed.title, 200),
    author: composed.meta.author ?? [],
    lang: composed.meta.lang?.split('-')[0] ?? 'en',
    sections: layout.sections.map(({ page, elements }) => ({ page, elements: elements.map(prepare) })),
    logo: layout.logo ? prepare(layout.logo) : null,
    notes: composed.notes.map(withMath),
    theme: { ...theme, logo: undefined },
    fonts,
    hang: HANG,
    'line-height': LINE_HEIGHT,
  })
  const pages = compile(TEMPLATE, { document }, files)
  const archival = exportPdf(pages)
  const fields: Field[] = compiler.query(pages, { selector: '<field>', field: 'value' })
  const bytes =
    fields.length > 0 ? await (await import('./typst/fields.ts')).addFields(compiler.pdf(pages), fields) : archival
  return { bytes, pages: pages.numOfPages, remarks }
}

/** Only the archival standard refuses a character that no font has. The ordinary export would draw an empty box. */
function exportPdf(document: NodeTypstDocument): Uint8Array {
  try {
    return compiler.pdf(document, { pdfStandard: 'a-2b' })
  } catch (error) {
    const missing = new Set(
      Array.from(String(error).matchAll(/the text `\\"(.+?)\\"` could not be displayed/g), ([, text]) => text),
    )
    if (missing.size === 0) return compiler.pdf(document)
    throw new MusterError(
      'invalid',
      `No font on this computer has these characters, so the PDF cannot show them: ${clip([...missing].join(' '), 60)}`,
      'Leave them out, write a .docx file instead, or install a font that has them.',
    )
  }
}

function toSvg(chart: Chart, points: number, theme: Theme, fonts: string[] = []): string {
  const { width, height, shapes } = drawChart(chart, theme.series, points * CHART_UNITS_A_POINT)
  const elements = shapes.map(({ tag, attributes, text }) => {
    const pairs = Object.entries(attributes).map(
      ([name, value]) => xml` ${name.replace(/[A-Z]/, '-$&').toLowerCase()}="${value}"`,
    )
    return xml`<${tag}${pairs}>${text}</${tag}>`
  })
  const style = xml`color="${theme.ink}" font-family="${fonts.map((font) => `'${font}'`).join()},Libertinus Serif"`
  return xml`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${style}>${elements}</svg>`.markup
}
