import { hex } from 'dingbat-to-unicode'
import { clip, oneLine } from '../../contract/format.ts'
import type { Span } from '../types.ts'
import { chartAsTable, wordsIn } from './drawings.ts'
import { picture } from './markdown.ts'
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
  /** Whether nothing lies behind the text, such as a cell, a shape or a coloured page, on which white would show. */
  isOnPaper: boolean
  /** The pieces of the document's text so far. */
  said: string[]
  /** Where in `said` each comment's range starts. */
  commented: Map<string | undefined, number>
}

const SIGNS = new Map(Object.entries({ tab: ' ', ptab: ' ', br: '\n', cr: '\n', noBreakHyphen: '-' }))
const QUOTED_CHARS = 100

const isOn = (flag: Element | undefined): boolean => !!flag && !/^(?:0|false|off)$/.test(flag.attributes.val ?? '')

const authorOf = ({ attributes }: Element): string => attributes.author || 'someone'

const addressIn = (field: string): string | undefined => /HYPERLINK\s+"(.+?)"/.exec(field)?.[1]

/** Whatever it does not know, it looks into, so that no wrapper hides text. Tracked changes count as accepted. */
export function spansOf(paragraph: Element, around: Surroundings): Span[] {
  const { part, asides, said, commented } = around
  const spans: Span[] = []
  /** Word cuts a field's code into runs wherever it likes. */
  let instruction = ''

  function visit(element: Element, style: Omit<Span, 'text'>): void {
    const { name, attributes } = element
    const add = (text: string): void => {
      spans.push({ ...style, text })
      if (text) said.push(text)
    }
    const change = (verb: string, text: string): unknown =>
      text.trim() && asides.push(`> Tracked change by ${authorOf(element)}: ${verb} "${text}"`)
    switch (name) {
      case 't':
        return add(element.text)
      case 'r': {
        const own = child(element, 'rPr')
        const setting = (key: string): Element | undefined =>
          child(own, key) ??
          around.styled(valueAt(own, 'rStyle'), 'rPr', key) ??
          // A heading's own bold would only be noise.
          (key === 'b' || key === 'i' ? undefined : around.styled(valueAt(paragraph, 'pPr', 'pStyle'), 'rPr', key))
        const isWhite = /^f{6}$/i.test(valueAt(child(own, 'color')) ?? '')
        const isShaded =
          setting('shd') ?? setting('highlight') ?? child(paragraph, 'pPr', 'shd') ?? child(paragraph, 'pPr', 'pStyle')
        const hidden = isOn(setting('vanish')) || (isWhite && around.isOnPaper && !isShaded)
        const marks = {
          bold: isOn(setting('b')),
          italic: isOn(setting('i')),
          strike: isOn(setting('strike')) || isOn(setting('dstrike')),
        }
        style = { ...style, ...marks, hidden, raised: valueAt(setting('vertAlign')) === 'superscript' }
        break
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
      case 'hyperlink': {
        const address = part.address(attributes.id)
        style = { ...style, link: address && attributes.anchor ? `${address}#${attributes.anchor}` : address }
        break
      }
      case 'fldSimple':
        style = { ...style, link: addressIn(attributes.instr ?? '') ?? style.link }
        break
      case 'instrText':
        return void (instruction += element.text)
      case 'fldChar': {
        const address = addressIn(instruction)
        if (address) asides.push(`> Link: ${address}`)
        instruction = ''
        break
      }
      case 'sym':
        return add(symbol(attributes.font, attributes.char))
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
        return void commented.set(attributes.id, said.length)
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
  said.push(' ')
  return spans
}

/** The signs of a font such as Wingdings are stored from F000 up. */
function symbol(font = '', code = ''): string {
  const known = hex(font, code.replace(/^F0(?=..)/i, ''))?.string
  return known ?? (/^[\dA-C][\dA-F]{3}$/i.test(code) ? String.fromCharCode(Number.parseInt(code, 16)) : '\uFFFD')
}

function comment(id: string | undefined, { comments, said, commented, asides }: Surroundings): void {
  const found = comments.get(id)
  const start = commented.get(id) ?? said.length
  const about = clip(oneLine(said.slice(start, start + 2 * QUOTED_CHARS).join('')), QUOTED_CHARS)
  if (found) asides.push(`> Comment by ${authorOf(found)}${about && ` on "${about}"`}: ${wordsIn(found)}`)
}

/** An equation on one line, as it would be typed. */
function formula(element: Element): string {
  const parts = element.children.map(formula)
  const inner = parts.join('')
  const members = parts.filter((_, at) => element.children[at]?.name === 'e')
  const term = /^[\p{L}\p{N}]*$/u.test(inner) ? inner : `(${inner})`
  const sign = (name: string, usual: string): string => valueAt(element, `${element.name}Pr`, name) ?? usual
  switch (element.name) {
    case 't':
      return element.text
    case 'del':
      return ''
    case 'eqArr':
      return members.join('; ')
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
      return sign('chr', '∫') + parts.join(' ').trim()
    case 'd':
      return sign('begChr', '(') + members.join(sign('sepChr', '|')) + sign('endChr', ')')
    case 'mr':
      return `[${members.join(', ')}]`
    default:
      return inner
  }
}
