import { all, valueAt } from '../../read/xml.ts'
import type { Theme } from '../look.ts'
import { type Xml, xml } from '../office/xml.ts'
import { HANG } from '../pages/arrange.ts'
import type { List } from '../pages/elements.ts'
import type { Style, StyleName } from '../pages/styles.ts'
import { type Base, putPart } from './base.ts'
import { ruleBelow, fonts, fontSize, hex, setting, spacing, toggle, twips } from './markup.ts'

export type StyleId = (name: StyleName | 'Hyperlink' | 'footnote reference') => string

/** Adds the styles that the template lacks. Word in another language has other ids for them, but the same names. */
export function putStyles(
  { file, read }: Base,
  styles: Record<StyleName, Style>,
  theme: Theme,
  languages: Xml,
): StyleId {
  const given = all(read('styles'), 'style')
  const ids = new Map(given.map((style) => [valueAt(style, 'name')?.toLowerCase(), style.attributes.styleId]))
  const idOf = (name: string): string =>
    ids.get(name.toLowerCase()) ??
    name.replaceAll(/(?:^| )(.)/g, (_, first: string) => first.toUpperCase()).replace('Toc', 'TOC')
  const { Normal: normal } = styles
  const paragraphs = Object.entries(styles).map(([name, style]): [string, Xml] => {
    const isNormal = style === normal
    const following = style.keep && setting('next', idOf('Normal'))
    return [
      name,
      xml`<w:style w:type="paragraph"${isNormal && xml` w:default="1"`} w:styleId="${idOf(name)}">
        ${setting('name', name)}${!isNormal && setting('basedOn', idOf('Normal'))}${following}<w:qFormat/>
        <w:pPr>${style.keep && xml`<w:keepNext/><w:keepLines/>`}<w:widowControl/>
          ${ruleBelow(style.rule)}
          ${spacing(style)}${setting('outlineLvl', style.level && style.level - 1)}</w:pPr>
        <w:rPr>${style.font !== normal.font && fonts(style.font)}${toggle('b', style.bold)}${toggle('bCs', style.bold)}
          ${toggle('i', style.italic)}${toggle('caps', style.caps)}${setting('color', hex(style.color))}
          ${setting('spacing', style.caps && 20)}${fontSize(style.size)}</w:rPr></w:style>`,
    ]
  })
  const character = (name: string, run: Xml): [string, Xml] => [
    name,
    xml`<w:style w:type="character" w:styleId="${idOf(name)}">${setting('name', name)}<w:rPr>${run}</w:rPr></w:style>`,
  ]
  const missing = [
    ...paragraphs,
    character('Hyperlink', xml`${setting('color', hex(theme.link))}${setting('u', 'single')}`),
    character('footnote reference', xml`${setting('vertAlign', 'superscript')}`),
  ].flatMap(([name, style]) => (ids.has(name.toLowerCase()) ? [] : style))
  const defaults = xml`<w:docDefaults>
    <w:rPrDefault><w:rPr>${fonts(normal.font)}${fontSize(normal.size)}${languages}</w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>`
  putPart(file, 'styles', [given.length === 0 && defaults, missing], /<\/w:styles>/)
  return idOf
}

/** Gives each list a numbering of its own, after those of the template. All bullets share one. */
export function putNumbering({ file, read }: Base, lists: List[], theme: Theme): Map<List, number> {
  const taken = read('numbering').children.map(
    ({ attributes }) => Number(attributes.abstractNumId ?? attributes.numId) || 0,
  )
  const first = 1 + Math.max(0, ...taken)
  const starts = [null, ...lists.flatMap(({ start }) => start ?? [])]
  const definitions = starts.map((start, index) => {
    const levels = Array.from({ length: 9 }, (_, level) => {
      const label = start === null ? (level % 2 ? '–' : '•') : `%${level + 1}.`
      return xml`<w:lvl w:ilvl="${level}">${setting('start', start ?? 1)}${setting('numFmt', start === null ? 'bullet' : 'decimal')}
        ${setting('lvlText', label)}${setting('lvlJc', 'left')}
        <w:pPr><w:ind w:left="${twips(HANG * (level + 1))}" w:hanging="${twips(HANG)}"/></w:pPr>
        <w:rPr>${toggle('b', start !== null)}${setting('color', hex(theme.heading))}</w:rPr></w:lvl>`
    })
    return xml`<w:abstractNum w:abstractNumId="${first + index}">${levels}</w:abstractNum>`
  })
  const uses = starts.map(
    (_, index) => xml`<w:num w:numId="${first + index}">${setting('abstractNumId', first + index)}</w:num>`,
  )
  // All definitions come before all uses.
  putPart(file, 'numbering', [definitions, uses], /<w:num |<w:numIdMacAtCleanup|<\/w:numbering>/)
  let last = first
  return new Map(lists.map((list) => [list, list.start === null ? first : ++last]))
}
