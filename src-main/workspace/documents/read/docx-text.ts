import { hex } from 'dingbat-to-unicode'
import { clip, oneLine } from '../../../contract/format.ts'
import type { Span } from '../types.ts'
import { chartAsTable, wordsIn } from './drawings.ts'
import { picture, raised } from './markdown.ts'
import type { OfficePart } from './office.ts'
import { all, child, type Element, textIn, valueAt } from './xml.ts'

/** What the text of a paragraph needs from the document around it. */
export interface Surroundings {
  part: OfficePart
  /** Blocks that follow the paragraph: its comments, tracked changes, text boxes and charts. */
  asides: string[]
  /** A setting of this style, or of one that it is based on. */
  styled: (styleId: string | undefined, ...path: string[]) => Element | undefined
  blocksOf: (parent: Element | undefined) => string[]
  /** Gives the number of the footnote or endnote. */
  cite: (reference: Element) => number
  comments: Map<string | undefined, Element>
  /** The text so far of each comment's range that is still open. */
  commented: Map<string | undefined, string>
}

const SIGNS = new Map(Object.entries({ tab: ' ', ptab: ' ', br: '\n', cr: '\n', noBreakHyphen: '-' }))
const QUOTED_CHARS = 100

const isOn = (flag: Element | undefined): boolean => !!flag && !/^(?:0|false|off)$/.test(flag.attributes.val ?? '')

/** Whatever it does not know, it looks into, so that no wrapper hides text. Tracked changes count as accepted. */
export function spansOf(paragraph: Element, around: Surroundings): Span[] {
  const { part, asides, commented } = around
  const spans: Span[] = []

  function visit(element: Element, style: Omit<Span, 'text'>, isRaised = false): void {
    const { name, attributes } = element
    const add = (text: string): void => {
      spans.push({ ...style, text })
      for (const [id, sofar] of commented) if (sofar.length <= QUOTED_CHARS) commented.set(id, sofar + text)
    }
    const change = (verb: string, text: string): unknown =>
      text.trim() && asides.push(`> Tracked change by ${attributes.author}: ${verb} "${text}"`)
    switch (name) {
      case 't':
        return add(isRaised ? raised(element.text) : element.text)
      case 'r': {
        const own = child(element, 'rPr')
        const setting = (key: string): Element | undefined =>
          child(own, key) ?? around.styled(valueAt(own, 'rStyle'), 'rPr', key)
        const marks = { bold: isOn(setting('b')), italic: isOn(setting('i')), strike: isOn(setting('strike')) }
        for (const one of element.children)
          visit(one, { ...style, ...marks }, valueAt(setting('vertAlign')) === 'superscript')
        return
      }
      case 'pPr':
      case 'rPr':
      case 'sdtPr':
      case 'moveFrom':
      case 'rt':
        return
      case 'del':
        return void change('deleted', textIn(element, 'delText'))
      case 'ins':
        change('inserted', clip(textIn(element), QUOTED_CHARS))
        break
      case 'hyperlink':
        style = { ...style, link: part.address(attributes.id) }
        break
      case 'instrText': {
        const address = /HYPERLINK "(.+?)"/.exec(element.text)?.[1]
        if (address) asides.push(`> Link: ${address}`)
        return
      }
      case 'sym':
        return add(hex(attributes.font ?? '', attributes.char?.replace(/^F0/i, '') ?? '')?.string ?? '\uFFFD')
      case 'checkBox':
        return add(isOn(child(element, 'checked') ?? child(element, 'default')) ? '☑' : '☐')
      case 'ddList':
        return add(valueAt(all(element, 'listEntry')[Number(valueAt(element, 'result') ?? 0)]) ?? '')
      case 'oMath':
        return add(formula(element))
      case 'footnoteReference':
      case 'endnoteReference':
        return void spans.push({ text: `[^${around.cite(element)}]` })
      case 'commentRangeStart':
        return void commented.set(attributes.id, '')
      case 'commentReference':
        return comment(attributes.id, around)
      case 'AlternateContent': {
        // Each child is the same thing for another version of Word, and any of them can be empty.
        const before = spans.length + asides.length
        for (const one of element.children) if (spans.length + asides.length === before) visit(one, style)
        return
      }
      case 'txbxContent':
        return void asides.push(...around.blocksOf(element))
      case 'chart':
        return void asides.push(chartAsTable(part.byId(attributes.id)?.tree()))
      case 'relIds':
        return void asides.push(`(Diagram: ${wordsIn(part.byId(attributes.dm)?.tree())})`)
      case 'inline':
      case 'anchor':
        if (all(element, 'pic').length > 0) add(picture(child(element, 'docPr')?.attributes.descr))
        break
      case 'imagedata':
        return add(picture(attributes.title))
      case 'textpath':
        // A watermark.
        return add(attributes.string ?? '')
    }
    const sign = SIGNS.get(name)
    if (sign) add(sign)
    for (const one of element.children) visit(one, style)
  }

  visit(paragraph, {})
  return spans
}

function comment(id: string | undefined, { comments, commented, asides }: Surroundings): void {
  const found = comments.get(id)
  const about = clip(oneLine(commented.get(id) ?? ''), QUOTED_CHARS)
  commented.delete(id)
  if (found) asides.push(`> Comment by ${found.attributes.author}${about && ` on "${about}"`}: ${wordsIn(found)}`)
}

/** An equation on one line, as it would be typed. */
function formula(element: Element): string {
  const inner = element.children.map(formula).join('')
  const term = /^[\p{L}\p{N}]*$/u.test(inner) ? inner : `(${inner})`
  const sign = (name: string, usual: string): string => valueAt(element, `${element.name}Pr`, name) ?? usual
  switch (element.name) {
    case 't':
      return element.text
    case 'num':
      return `${term}/`
    case 'den':
      return term
    case 'sup':
    case 'sub':
      return term && (element.name === 'sup' ? '^' : '_') + term
    case 'deg':
      return inner && `${inner}, `
    case 'rad':
      return `√(${inner})`
    case 'nary':
      return sign('chr', '∫') + element.children.map(formula).join(' ').trim()
    case 'd':
      return sign('begChr', '(') + all(element, 'e').map(formula).join(sign('sepChr', '|')) + sign('endChr', ')')
    case 'mr':
      return `[${all(element, 'e').map(formula).join(', ')}]`
    default:
      return inner
  }
}
