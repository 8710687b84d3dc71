import { OFFICE } from '../office/package.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import { type Page, textWidthOf } from '../pages/elements.ts'
import type { Layout } from '../pages/layout.ts'
import type { Base } from './base.ts'
import { paragraph } from './body.ts'
import { drawing } from './drawings.ts'
import { DOCUMENT, field, root, twips } from './markup.ts'
import type { Part } from './part.ts'
import { runs, TAB } from './runs.ts'

const DISTANCES = [28, 28]

/** Adds the page number to a template's footers, unless the template numbers its pages itself. */
function numberFooters(part: Part): void {
  const { file } = part
  const [headers = [], footers = []] = ['header', 'footer'].map((kind) => file.links(DOCUMENT, kind))
  if ([...headers, ...footers].some(({ target }) => /(?:instr="|instrText[^>]*>)\s*PAGE\b/.test(file.text(target))))
    return
  for (const { target } of footers) {
    const footer = file.text(target)
    // Only a plain footer is sure to leave its right end free. Any other gets the number on a line below it.
    const floats = !/<w:(?:tab|ptab|jc|tbl|sdt|drawing|pict|bidi)\b/.test(footer)
    const { markup } = paragraph({ style: 'Small', align: 'end', after: 0, floats }, field('PAGE', 1), part)
    file.put(target, { markup: footer.replace(floats ? /<w:p[ >]|<\/w:ftr>/ : '</w:ftr>', `${markup}$&`) })
  }
}

/** The page, header and footer of a section. Those of a template come before the document's own. */
export function sectionProperties(
  page: Page,
  isFirst: boolean,
  { layout, base, pages }: { layout: Layout; base: Base; pages: number },
  document: Part,
): Xml {
  const given = base.margins
  const hasOwn = given.header.length + given.footer.length > 0
  const firstDiffers = isFirst && (hasOwn ? given.firstDiffers : true)

  function reference(kind: 'header' | 'footer', type: 'first' | 'default'): Xml {
    const { file } = document
    const margin = layout.margins[type === 'first' ? 'first' : 'later']
    const part = { ...document, path: file.add(`/word/${kind}#.xml`, xml``, `${OFFICE}.wordprocessingml.${kind}+xml`) }
    const isNumbered = margin.numbered && (pages > 1 || type === 'default')
    const end: Content =
      kind === 'header'
        ? layout.logo && drawing(layout.logo, part)
        : isNumbered && [field('PAGE', 1), runs([{ text: ' / ' }], {}, part), field('NUMPAGES', pages)]
    // A template's own styles for these have a tab stop in the middle, which would catch the tab.
    const style = document.theme.template ? 'Small' : kind
    const tab = { at: textWidthOf(page), leader: 'none' } as const
    const line = paragraph(
      { style, tab, after: 0 },
      [runs([{ text: margin[kind] }], {}, part), end && [TAB, end]],
      part,
    )
    file.put(part.path, root(kind === 'header' ? 'hdr' : 'ftr', line))
    return xml`<w:${kind}Reference w:type="${type}" r:id="${file.link(DOCUMENT, kind, part.path)}"/>`
  }

  if (pages > 1 && given.footer.length > 0) numberFooters(document)
  const references = (['header', 'footer'] as const).map((kind) =>
    given[kind].length > 0 ? given[kind] : [reference(kind, 'default'), firstDiffers && reference(kind, 'first')],
  )
  const [header = 0, footer = 0] = given.distances ?? DISTANCES
  const margins = Object.entries({ ...page.margin, header, footer, gutter: 0 })
  return xml`<w:sectPr>${references}
    <w:pgSz w:w="${twips(page.width)}" w:h="${twips(page.height)}"${page.width > page.height && xml` w:orient="landscape"`}/>
    <w:pgMar${margins.map(([side, size]) => xml` w:${side}="${twips(size)}"`)}/>${firstDiffers && xml`<w:titlePg/>`}</w:sectPr>`
}
