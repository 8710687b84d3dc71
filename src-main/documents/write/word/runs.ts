import { equationSpans } from '../equation-text.ts'
import { officeMath } from '../office/math.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import type { Run, Text } from '../pages/elements.ts'
import { splitByDirection } from '../scripts.ts'
import { fonts, fontSize, hex, setting, toggle } from './markup.ts'
import type { Part } from './part.ts'

export const TAB = xml`<w:r><w:tab/></w:r>`
const SYMBOLS = 'Segoe UI Symbol'

type Around = Pick<Text, 'rtl' | 'size' | 'color'>

export function runs(spans: Run[], around: Around, part: Part): Content {
  return spans.map((span) => {
    if (span.note) {
      const mark = span.again ? xml`<w:t>${span.note}</w:t>` : xml`<w:footnoteReference w:id="${span.note}"/>`
      return xml`<w:r><w:rPr>${setting('rStyle', part.styleId('footnote reference'))}</w:rPr>${mark}</w:r>`
    }
    if (span.push) return TAB
    if (span.math) return equation(span.math, around, runs(equationSpans(span.math), around, part))
    if (span.tick !== undefined) return tickBox(span.text, span.tick, around, part)
    if (span.fills) return xml`<w:r><w:rPr>${setting('color', hex(part.theme.muted))}</w:rPr><w:tab/></w:r>`
    const text = textRuns(span, around, part)
    if (!span.link) return text
    // Word calls a whole file damaged for one address with a space in it.
    const id = part.file.link(part.path, 'hyperlink', span.link.replaceAll(/\s/g, encodeURIComponent))
    return xml`<w:hyperlink r:id="${id}">${text}</w:hyperlink>`
  })
}

/** An equation that Word can edit. LibreOffice without its Math module would show nothing, and takes the fallback. */
export function equation(tex: string, { size, color }: Around, fallback: Content, isDisplayed = false): Xml {
  const math = officeMath(
    tex,
    xml`<w:rPr>${fonts('Cambria Math')}${setting('color', color && hex(color))}${fontSize(size)}</w:rPr>`,
  )
  return xml`<mc:AlternateContent><mc:Choice Requires="m">${isDisplayed ? xml`<m:oMathPara>${math}</m:oMathPara>` : math}</mc:Choice>
    <mc:Fallback>${fallback}</mc:Fallback></mc:AlternateContent>`
}

function textRuns(span: Run, around: Around, { styleId, theme }: Part): Content {
  const color = span.blank ? theme.muted : (span.color ?? around.color)
  const bold = [toggle('b', span.bold), toggle('bCs', span.bold)]
  const properties = xml`${setting('rStyle', span.link && styleId('Hyperlink'))}${span.code && fonts('Courier New')}
    ${bold}${toggle('i', span.italic || undefined)}${toggle('strike', span.strike)}${setting('color', color && hex(color))}
    ${fontSize(around.size)}${setting('u', span.underline && 'single')}
    ${setting('vertAlign', span.raised ? 'superscript' : span.lowered && 'subscript')}`
  return span.text
    .split('\n')
    .map((line, index) => [
      index > 0 && xml`<w:r><w:br/></w:r>`,
      splitByDirection(line, !!around.rtl).map(
        ({ text, rtl }) =>
          xml`<w:r><w:rPr>${properties}${rtl && xml`<w:rtl/>`}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`,
      ),
    ])
}

/** A box that a click ticks. */
function tickBox(sign: string, ticked: boolean, { size }: Around, { nextId }: Part): Xml {
  const font = xml`<w:rFonts w:ascii="${SYMBOLS}" w:eastAsia="${SYMBOLS}" w:hAnsi="${SYMBOLS}" w:cs="${SYMBOLS}"/>`
  return xml`<w:sdt><w:sdtPr>${setting('id', nextId())}<w14:checkbox><w14:checked w14:val="${Number(ticked)}"/>
    <w14:checkedState w14:val="2611" w14:font="${SYMBOLS}"/><w14:uncheckedState w14:val="2610" w14:font="${SYMBOLS}"/>
    </w14:checkbox></w:sdtPr>
    <w:sdtContent><w:r><w:rPr>${font}${fontSize(size)}</w:rPr><w:t>${sign}</w:t></w:r></w:sdtContent></w:sdt>`
}
