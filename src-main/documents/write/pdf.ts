import type { NodeTypstDocument } from '@myriaddreamin/typst-ts-node-compiler'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import type { Materials } from '../materials.ts'
import type { Written } from '../types.ts'
import { type Composed, compose } from './compose.ts'
import { type Inline, plainText } from './markdown/blocks.ts'
import { HANG } from './pages/arrange.ts'
import type { Element } from './pages/elements.ts'
import { fontsFor } from './pages/fonts.ts'
import { type Layout, layOut, listedHeadings } from './pages/layout.ts'
import { LINE_HEIGHT } from './pages/measure.ts'
import { chartSvg, flowSvg } from './pages/svg.ts'
import { withoutStrayPage } from './pages/tighten.ts'
import { compile, compiler } from './typst/compile.ts'
import type { Field } from './typst/fields.ts'
import { typstMath } from './typst/math.ts'
import { TEMPLATE } from './typst/template.ts'

export async function writePdf(markdown: string, _name: string, materials: Materials): Promise<Written> {
  const composed = await compose(markdown, materials)
  const document = { ...composed, theme: { ...composed.theme, template: undefined } }
  return withoutStrayPage(document, async (isTight) => typeset(document, await layOut(document, { isTight }), markdown))
}

async function typeset(composed: Composed, layout: Layout, markdown: string): Promise<Written> {
  const { theme } = composed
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
        return { ...element, svg: chartSvg(element, theme, fonts[theme.font] ?? []) }
      case 'flow':
        return { ...element, svg: flowSvg(element.layout, theme, fonts[theme.font] ?? []) }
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
