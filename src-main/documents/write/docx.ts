import type { Materials } from '../materials.ts'
import type { Paging } from '../render/office.ts'
import type { Written } from '../types.ts'
import { type Composed, compose } from './compose.ts'
import { themeOf } from './look.ts'
import { OFFICE, putProperties } from './office/package.ts'
import { THEME_TYPE, themePart } from './office/theme.ts'
import { xml } from './office/xml.ts'
import { everyElement, textWidthOf } from './pages/elements.ts'
import { type Layout, layOut, listedHeadings } from './pages/layout.ts'
import { withoutStrayPage } from './pages/tighten.ts'
import { eastAsianLanguage } from './scripts.ts'
import { openBase, putPart } from './word/base.ts'
import { body, gap, paragraph } from './word/body.ts'
import { drawFallbacks } from './word/fallbacks.ts'
import { DOCUMENT, root, setting } from './word/markup.ts'
import type { Part } from './word/part.ts'
import { runs } from './word/runs.ts'
import { sectionProperties } from './word/sections.ts'
import { putNumbering, putStyles } from './word/styles.ts'

const LOCALES = { ja: 'ja-JP', ko: 'ko-KR', zh: 'zh-CN' }
/** Far above the numbers of the drawings in a template's header. */
const FIRST_ID = 5000

interface Draft {
  document: Composed
  layout: Layout
  fallbacks: Part['fallbacks']
  eastAsia: string
}

export async function writeDocx(markdown: string, _name: string, materials: Materials): Promise<Written> {
  const composed = await compose(markdown, materials)
  const { logo, template } = composed.theme
  const { style, given } = openBase(template)
  const document = { ...composed, theme: { ...themeOf({ ...composed.style, ...style }), logo, template } }
  const eastAsia = LOCALES[eastAsianLanguage(markdown)]
  return withoutStrayPage(document, async (isTight) => {
    const layout = await layOut(document, { ...given, isTight })
    const draft = { document, layout, eastAsia, fallbacks: await drawFallbacks(layout, document.theme) }
    // The contents list and the footer name pages, which are known only once the file has been laid out.
    const first = assemble(draft, { pages: 2, headings: [] })
    // The file is sound even where it cannot be laid out here.
    const paged = await import('../render/office.ts')
      .then(({ paginateDocx }) => paginateDocx(first, (paging) => assemble(draft, paging)))
      .catch(() => undefined)
    return { bytes: first, ...paged, remarks: layout.remarks }
  })
}

function assemble({ document, layout, fallbacks, eastAsia }: Draft, { pages, headings }: Paging): Uint8Array {
  const { theme, meta, notes } = document
  const { sections, styles } = layout
  const base = openBase(theme.template)
  const { file } = base
  const elements = everyElement(sections.flatMap((section) => section.elements))
  const lists = elements.flatMap((one) =>
    one.kind === 'text' && typeof one.marker === 'object' ? one.marker.list : [],
  )
  const listed = elements.some(({ kind }) => kind === 'contents') ? listedHeadings(layout) : []
  const outlined = sections.flatMap((section) =>
    section.elements.filter((one) => one.kind === 'text' && styles[one.style].level),
  )
  const languages = xml`<w:lang${meta.lang && xml` w:val="${meta.lang}"`} w:eastAsia="${eastAsia}"/>`
  let id = FIRST_ID
  const part: Part = {
    file,
    path: DOCUMENT,
    theme,
    styles,
    fallbacks,
    styleId: putStyles(base, styles, theme, languages),
    numbering: putNumbering(base, [...new Set(lists)], theme),
    contents: new Map(
      listed.map((one, at) => [one, { bookmark: `_Toc${FIRST_ID + at}`, page: headings[outlined.indexOf(one)]?.page }]),
    ),
    nextId: () => id++,
  }
  const content = sections.map(({ page, elements }, index) => {
    const properties = sectionProperties(page, index === 0, { layout, base, pages }, part)
    return [body(elements, textWidthOf(page), part), index < sections.length - 1 ? gap(1, {}, properties) : properties]
  })
  file.put(DOCUMENT, root('document', xml`<w:body>${content}</w:body>`), `${OFFICE}.wordprocessingml.document.main+xml`)
  if (notes.length > 0) putFootnotes(notes, { ...part, path: '/word/footnotes.xml' })
  putPart(
    file,
    'settings',
    xml`${base.margins.evenDiffers && xml`<w:evenAndOddHeaders/>`}
      ${notes.length > 0 && xml`<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>`}
      <w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>`,
  )
  if (!theme.template) file.link(DOCUMENT, 'theme', file.add('/word/theme/theme#.xml', themePart(theme), THEME_TYPE))
  putProperties(file, { title: document.title, author: meta.author })
  return file.zip()
}

function putFootnotes(notes: Composed['notes'], part: Part): void {
  const separators = ['separator', 'continuationSeparator'].map(
    (type, index) => xml`<w:footnote w:type="${type}" w:id="${index - 1}">
      ${paragraph({ style: 'footnote text' }, xml`<w:r><w:${type}/></w:r>`, part)}</w:footnote>`,
  )
  const mark = xml`<w:r><w:rPr>${setting('rStyle', part.styleId('footnote reference'))}</w:rPr><w:footnoteRef/></w:r>`
  const texts = notes.map(
    (spans, index) => xml`<w:footnote w:id="${index + 1}">
      ${paragraph({ style: 'footnote text' }, [mark, runs([{ text: ' ' }, ...spans], {}, part)], part)}</w:footnote>`,
  )
  putPart(part.file, 'footnotes', [separators, texts])
}
