import temml from 'temml'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'
import { type Element, parseXml } from '../read/xml.ts'

/** How a format writes each part of an equation. */
export interface MathWriter<Out> {
  /** Letters are variables, unless they are `upright`. `words` keep their spaces. */
  symbols: (text: string, kind: 'variable' | 'upright' | 'words') => Out
  row: (items: Out[]) => Out
  fraction: (over: Out, under: Out, hasBar: boolean) => Out
  root: (body: Out, index?: Out) => Out
  /** With `limits`, they stand above and below the base. */
  scripts: (base: Out, scripts: { below?: Out; above?: Out; limits: boolean }) => Out
  accent: (base: Out, mark: string) => Out
  enclosed: (body: Out, by: 'top' | 'bottom' | 'box' | 'strike') => Out
  fenced: (open: string, body: Out, close: string) => Out
  /** `aligned` rows meet at their second cell, as at an equals sign. */
  table: (rows: Out[][], aligned: boolean) => Out
}

/** The marks of MathML, as the combining characters that Word and Typst take. */
const ACCENTS: Record<string, string | undefined> = {
  '‾': '\u0305',
  '^': '\u0302',
  ˆ: '\u0302',
  '~': '\u0303',
  '˙': '\u0307',
  '¨': '\u0308',
  '→': '\u20d7',
}

/** Reads LaTeX and writes it in another notation. */
export function writeEquation<Out>(tex: string, to: MathWriter<Out>): Out {
  function row(elements: Element[]): Out {
    const isFence = (one: Element | undefined, form: string): boolean =>
      one?.attributes.stretchy === 'true' && one.attributes.form === form
    const [first, last] = [elements[0], elements.at(-1)]
    if (!first || !last || !isFence(first, 'prefix') || !isFence(last, 'postfix')) return to.row(elements.map(write))
    return to.fenced(first.text, to.row(elements.slice(1, -1).map(write)), last.text)
  }

  function write({ name, attributes, children, text }: Element): Out {
    const part = (index: number): Out => row(children.slice(index, index + 1))
    const limits = !name.startsWith('ms')
    switch (name) {
      case 'mi':
        return to.symbols(text, attributes.mathvariant === 'normal' || /^[a-z]{2}/i.test(text) ? 'upright' : 'variable')
      case 'mn':
        return to.symbols(text, 'upright')
      case 'mo':
        return to.symbols(text.replaceAll(/[\u2061-\u2064]/g, ''), 'variable')
      case 'mtext':
        return to.symbols(text, 'words')
      case 'mspace': {
        const ems = Number.parseFloat(attributes.width ?? '0')
        return to.symbols(ems >= 1 ? '\u2003' : ems > 0 ? '\u2009' : '', 'words')
      }
      case 'mfrac':
        return to.fraction(part(0), part(1), !attributes.linethickness?.startsWith('0p'))
      case 'msqrt':
        return to.root(row(children))
      case 'mroot':
        return to.root(part(0), part(1))
      case 'msub':
      case 'munder':
        return to.scripts(part(0), { below: part(1), limits })
      case 'msup':
      case 'mover': {
        const mark = limits && ACCENTS[children[1]?.text ?? '']
        return mark ? to.accent(part(0), mark) : to.scripts(part(0), { above: part(1), limits })
      }
      case 'msubsup':
      case 'munderover':
        return to.scripts(part(0), { below: part(1), above: part(2), limits })
      case 'menclose': {
        const by = (['top', 'bottom', 'strike'] as const).find((one) => attributes.notation?.includes(one))
        return to.enclosed(row(children), by ?? 'box')
      }
      case 'mtable': {
        const rows = children.map((line) => line.children.filter((cell) => !cell.attributes.style?.includes('50%')))
        const aligned = rows[0]?.[0]?.attributes.class === 'tml-right'
        return to.table(
          rows.map((cells) => cells.map(write)),
          aligned,
        )
      }
      default:
        return attributes.style?.includes('border:') ? to.enclosed(row(children), 'box') : row(children)
    }
  }

  return write(parseXml(toMathMl(tex)))
}

function toMathMl(tex: string): string {
  try {
    // In LaTeX a bare % starts a comment, which would swallow the rest of "5% \times 2".
    return temml.renderToString(tex.replaceAll(/(?<!\\)%/g, '\\%'), { displayMode: true, throwOnError: true })
  } catch (error) {
    const cause = error instanceof Error ? error.message.trim().split(' at ')[0] : 'it is not LaTeX'
    const next = 'Correct the LaTeX. If the dollar signs are money, write each as \\$.'
    throw new MusterError('invalid', `The equation ${clip(tex, 60)} cannot be set: ${cause}.`, next)
  }
}
