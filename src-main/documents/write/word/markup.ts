import { MATH } from '../office/math.ts'
import { DRAWING, RELATIONSHIPS } from '../office/package.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import type { Border } from '../pages/elements.ts'
import { LINE_HEIGHT } from '../pages/measure.ts'
import type { Rule } from '../pages/styles.ts'

export const DOCUMENT = '/word/document.xml'
export const WORD_2010 = 'http://schemas.microsoft.com/office/word/2010'

/** Word measures most lengths in twentieths of a point. */
export const twips = (points: number): number => Math.round(points * 20)
export const hex = (color: string): string => color.slice(1).toUpperCase()

/** An element that holds one value, or nothing if there is none. */
export const setting = (name: string, value: string | number | false | undefined): Content =>
  value !== undefined && value !== false && xml`<w:${name} w:val="${value}"/>`

/** An element that turns something on or off, or nothing if that is left open. */
export const toggle = (name: string, on: boolean | undefined): Content =>
  on ? xml`<w:${name}/>` : on === false && setting(name, 0)

export const border = (side: string, { color, width }: Border, space = 0): Xml =>
  xml`<w:${side} w:val="single" w:sz="${Math.round(width * 8)}" w:space="${space}" w:color="${hex(color)}"/>`

export const ruleBelow = (rule: Rule | undefined): Content =>
  rule && xml`<w:pBdr>${border('bottom', rule, rule.space)}</w:pBdr>`

export const fonts = (font: string): Xml => xml`<w:rFonts w:ascii="${font}" w:hAnsi="${font}" w:cs="${font}"/>`

export const fontSize = (size: number | undefined): Content =>
  size !== undefined && ['sz', 'szCs'].map((name) => setting(name, Math.round(size * 2)))

/** Programs disagree by a tenth on a font's single spacing, so where the size is known the height is given in points. */
export function spacing({
  before,
  after,
  line,
  size,
}: {
  before?: number
  after?: number
  line?: number
  size?: number
}): Content {
  const attributes = [
    before !== undefined && xml` w:before="${twips(before)}"`,
    after !== undefined && xml` w:after="${twips(after)}"`,
    line !== undefined &&
      (size
        ? xml` w:line="${twips(line * size * LINE_HEIGHT)}" w:lineRule="atLeast"`
        : xml` w:line="${Math.round(line * 240)}" w:lineRule="auto"`),
  ]
  return attributes.some(Boolean) && xml`<w:spacing${attributes}/>`
}

export const fieldMark = (type: 'begin' | 'separate' | 'end'): Xml =>
  xml`<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`
export const fieldStart = (instruction: string): Xml =>
  xml`${fieldMark('begin')}<w:r><w:instrText xml:space="preserve"> ${instruction} </w:instrText></w:r>${fieldMark('separate')}`

/** A value that Word keeps up to date, with what it shows until then. */
export const field = (instruction: string, shown: number | undefined): Xml =>
  xml`${fieldStart(instruction)}<w:r><w:t>${shown}</w:t></w:r>${fieldMark('end')}`

const NAMESPACES = Object.entries({
  w: 'http://schemas.openxmlformats.org/wordprocessingml/2006/main',
  r: RELATIONSHIPS,
  a: DRAWING,
  m: MATH,
  wp: 'http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing',
  mc: 'http://schemas.openxmlformats.org/markup-compatibility/2006',
  w14: `${WORD_2010}/wordml`,
  wpc: `${WORD_2010}/wordprocessingCanvas`,
  wps: `${WORD_2010}/wordprocessingShape`,
}).map(([prefix, address]) => xml` xmlns:${prefix}="${address}"`)

/** The top element of a part. */
export const root = (name: string, content: Content): Xml =>
  xml`<w:${name}${NAMESPACES} mc:Ignorable="w14">${content}</w:${name}>`
