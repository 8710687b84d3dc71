import { MusterError } from '../../../contract/errors.ts'
import type { LookStyle } from '../../../contract/look.ts'
import { all, child, type Element, parseXml, valueAt } from '../../read/xml.ts'
import { OFFICE, type OfficePackage, openPackage } from '../office/package.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import type { Given } from '../pages/layout.ts'
import { DOCUMENT, hex, root } from './markup.ts'

/** What a template keeps. Its text goes, and with it the pictures, comments and notes that belong to the text. */
const KEPT = /\/(?:styles|numbering|theme|fontTable|header|footer)$/

/** The colours of titles and headings in the default designs of Word 2007 to 2023. */
const STOCK_BLUES = '4F81BD 365F91 243F60 17365D 5B9BD5 2E74B5 1F4D78 4472C4 2F5496 1F3763 0F4761'.split(' ')

/** The package that a document is written into: an empty one, or the user's template without its text. */
export interface Base {
  file: OfficePackage
  given: Given
  style: LookStyle
  /** The template's own headers and footers. */
  margins: { header: Xml[]; footer: Xml[]; firstDiffers: boolean; evenDiffers: boolean; distances?: number[] }
  /** A part that the document links to. */
  read: (type: string) => Element
}

export function openBase(template: Uint8Array | undefined): Base {
  const file = template ? openTemplate(template) : openPackage()
  const read = (type: string): Element => parseXml(file.text(file.links(DOCUMENT, type)[0]?.target ?? ''))
  const sections = all(parseXml(file.text(DOCUMENT)), 'sectPr')
  const evenDiffers = isOn(child(read('settings'), 'evenAndOddHeaders'))
  for (const { type } of file.links(DOCUMENT)) if (!KEPT.test(type)) file.unlink(DOCUMENT, type.split('/').at(-1) ?? '')
  file.unlink('/', 'thumbnail')
  file.link('/', 'officeDocument', DOCUMENT)

  // A section inherits each header and footer that it does not name.
  const references = (kind: string): Xml[] => {
    const named = sections.flatMap((section) => all(section, `${kind}Reference`))
    const byType = new Map(named.map(({ attributes }) => [attributes.type, attributes.id]))
    return Array.from(byType, ([type, id]) => xml`<w:${kind}Reference w:type="${type}" r:id="${id}"/>`)
  }
  const last = sections.at(-1)
  const points = (name: string, key: string, usual: number): number =>
    Math.abs(Number(child(last, name)?.attributes[key] ?? NaN) / 20) || usual
  const margin = {
    top: points('pgMar', 'top', 72),
    right: points('pgMar', 'right', 72),
    bottom: points('pgMar', 'bottom', 72),
    left: points('pgMar', 'left', 72),
  }
  const page = child(last, 'pgSz') && { width: points('pgSz', 'w', 612), height: points('pgSz', 'h', 792), margin }
  const { size, ...style } = styleOf(read('styles'), read('theme'))
  if (style.accent) recolorStock(file, style.accent)
  return {
    file,
    read,
    style,
    given: { page, size },
    margins: {
      header: references('header'),
      footer: references('footer'),
      firstDiffers: isOn(child(last, 'titlePg')),
      evenDiffers,
      distances: last && [points('pgMar', 'header', 36), points('pgMar', 'footer', 36)],
    },
  }
}

/** Writes a part of the document. With `before`, the content joins what the template has, before that pattern. */
export function putPart(file: OfficePackage, type: string, content: Content, before?: RegExp): void {
  const path = file.links(DOCUMENT, type)[0]?.target ?? `/word/${type}.xml`
  const existing = before ? file.text(path) : ''
  const at = before ? existing.search(before) : -1
  const part =
    at === -1
      ? root(type, content)
      : xml`${{ markup: existing.slice(0, at) }}${content}${{ markup: existing.slice(at) }}`
  file.put(path, part, `${OFFICE}.wordprocessingml.${type}+xml`)
  file.link(DOCUMENT, type, path)
}

function openTemplate(bytes: Uint8Array): OfficePackage {
  try {
    const file = openPackage(bytes)
    if (child(parseXml(file.text(DOCUMENT)), 'body')) return file
  } catch {
    // Whatever the cause, the next step is the same.
  }
  throw new MusterError('invalid', 'The template is not a Word file that can be opened.', 'Save it again as .docx.')
}

/**
 * A letterhead is often Word's stock design with a colour put on its main headings. The styles that its maker never
 * used are still in the stock blue, and would clash.
 */
function recolorStock(file: OfficePackage, accent: string): void {
  const path = file.links(DOCUMENT, 'styles')[0]?.target ?? ''
  const styles = file.text(path)
  if (!styles || STOCK_BLUES.includes(accent.slice(1).toUpperCase())) return
  const stock = new RegExp(`(w:(?:val|color))="(?:${STOCK_BLUES.join('|')})"(?: w:theme\\w+="\\w+")*`, 'g')
  file.put(path, { markup: styles.replaceAll(stock, `$1="${hex(accent)}"`) })
}

const isOn = (element: Element | undefined): boolean =>
  !!element && !/^(?:0|false|off)$/.test(element.attributes.val ?? '')

/** The template's colour and font, for the tables, panels and charts that it has no styles for. */
function styleOf(styles: Element, theme: Element): LookStyle & { size?: number } {
  const named = (name: string): Element | undefined =>
    child(
      all(styles, 'style').find((style) => valueAt(style, 'name')?.toLowerCase() === name),
      'rPr',
    )
  const body = [named('normal'), child(styles, 'docDefaults', 'rPrDefault', 'rPr')]
  const themed = (name: string): string | undefined => valueAt(all(theme, name)[0], 'srgbClr')
  const colors = [valueAt(named('heading 1'), 'color'), valueAt(named('title'), 'color'), themed('accent1')]
  const accent = colors.find((color) => color && /^(?!(..)\1\1)[\da-f]{6}$/i.test(color))
  const font = body.map((run) => child(run, 'rFonts')?.attributes).find((one) => one?.ascii ?? one?.asciiTheme)
  const size = body.map((run) => Number(valueAt(run, 'sz')) / 2).find(Boolean)
  const name = font?.asciiTheme ? child(all(theme, 'minorFont')[0], 'latin')?.attributes.typeface : font?.ascii
  return { ...(accent && { accent: `#${accent.toLowerCase()}` }), ...(name && { font: name, headingFont: name }), size }
}
