import { type MathWriter, writeEquation } from '../equation.ts'
import { type Content, type Xml, xml } from './xml.ts'

export const MATH = 'http://schemas.openxmlformats.org/officeDocument/2006/math'

const STYLES = { variable: '', upright: xml`<m:rPr><m:sty m:val="p"/></m:rPr>`, words: xml`<m:rPr><m:nor/></m:rPr>` }
const STRIKE = xml`<m:borderBoxPr><m:hideTop/><m:hideBot/><m:hideLeft/><m:hideRight/><m:strikeBLTR/></m:borderBoxPr>`
const argument = (body: Content): Xml => xml`<m:e>${body}</m:e>`

/** An equation that can be edited in Office. `runProperties` are those of the text in the file that holds it. */
export function officeMath(tex: string, runProperties: Xml): Xml {
  const writer: MathWriter<Xml> = {
    symbols: (text, kind) =>
      xml`${text && xml`<m:r>${STYLES[kind]}${runProperties}<m:t xml:space="preserve">${text}</m:t></m:r>`}`,
    row: (items) => xml`${items}`,
    fraction: (over, under, hasBar) =>
      xml`<m:f>${!hasBar && xml`<m:fPr><m:type m:val="noBar"/></m:fPr>`}<m:num>${over}</m:num><m:den>${under}</m:den></m:f>`,
    root: (body, index) =>
      xml`<m:rad>${!index && xml`<m:radPr><m:degHide m:val="1"/></m:radPr>`}<m:deg>${index}</m:deg>${argument(body)}</m:rad>`,
    scripts(base, { below, above, limits }) {
      if (limits) {
        const lower = below ? xml`<m:limLow>${argument(base)}<m:lim>${below}</m:lim></m:limLow>` : base
        return above ? xml`<m:limUpp>${argument(lower)}<m:lim>${above}</m:lim></m:limUpp>` : lower
      }
      const name = `m:s${below ? 'Sub' : ''}${above ? 'Sup' : ''}`
      return xml`<${name}>${argument(base)}${below && xml`<m:sub>${below}</m:sub>`}${above && xml`<m:sup>${above}</m:sup>`}</${name}>`
    },
    accent: (base, mark) => xml`<m:acc><m:accPr><m:chr m:val="${mark}"/></m:accPr>${argument(base)}</m:acc>`,
    enclosed: (body, by) =>
      by === 'top' || by === 'bottom'
        ? xml`<m:bar><m:barPr><m:pos m:val="${by.slice(0, 3)}"/></m:barPr>${argument(body)}</m:bar>`
        : xml`<m:borderBox>${by === 'strike' && STRIKE}${argument(body)}</m:borderBox>`,
    fenced: (open, body, close) =>
      xml`<m:d><m:dPr><m:begChr m:val="${open}"/><m:endChr m:val="${close}"/></m:dPr>${argument(body)}</m:d>`,
    table(rows, aligned) {
      const width = Math.max(...rows.map((cells) => cells.length))
      const columns = Array.from({ length: width }, (_, index) => {
        const side = aligned ? ['right', 'left'][index % 2] : 'center'
        return xml`<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="${side}"/></m:mcPr></m:mc>`
      })
      const lines = rows.map((cells) => xml`<m:mr>${columns.map((_, index) => argument(cells[index]))}</m:mr>`)
      return xml`<m:m><m:mPr><m:mcs>${columns}</m:mcs></m:mPr>${lines}</m:m>`
    },
  }
  return xml`<m:oMath xmlns:m="${MATH}">${writeEquation(tex, writer)}</m:oMath>`
}
