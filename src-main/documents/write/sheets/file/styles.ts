import { child, parseXml } from '../../../read/xml.ts'
import { type Xml, xml } from '../../office/xml.ts'
import { appendTo } from './patch.ts'

type Side = 'left' | 'right' | 'top' | 'bottom'

/** Colours are `#rrggbb`. */
export interface Style {
  font: string
  size: number
  color: string
  bold?: boolean
  italic?: boolean
  underline?: boolean
  strike?: boolean
  fill?: string
  borders?: Partial<Record<Side, [weight: 'thin' | 'medium' | 'thick', color: string]>>
  format?: string
  align?: 'left' | 'center' | 'right'
  vertical?: 'top' | 'center' | 'bottom'
  indent?: number
  wrap?: boolean
  unlocked?: boolean
}

/** Adds to a workbook's styles, and leaves those that it has at their numbers. */
export interface Styles {
  cell: (style: Style) => number
  /** A style that the workbook has, with another number format. It shrinks to fit, since the column may be too narrow. */
  reformatted: (style: number, format: string) => number
  highlight: (color: string, fill: string) => number
  /** The part with all that was added. */
  write: () => string
}

const LISTS = 'numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst'.split(' ')
const SIDES: Side[] = ['left', 'right', 'top', 'bottom']
const FIRST_OWN_FORMAT = 164

export const argb = (color: string): string => `FF${color.slice(1).toUpperCase()}`

/** What a font and a run of text have in common. */
export function fontFace({ bold, italic, strike, underline, size, color }: Style): Xml {
  return xml`${bold && xml`<b/>`}${italic && xml`<i/>`}${strike && xml`<strike/>`}${underline && xml`<u/>`}<sz val="${size}"/><color rgb="${argb(color)}"/>`
}

export function openStyles(source: string): Styles {
  const tree = parseXml(source)
  const had = (list: string): number => child(tree, list)?.children.length ?? 0
  const added = new Map(LISTS.map((list) => [list, new Map<string, number>()]))
  const numberOf = (list: string, { markup }: Xml): number => {
    const items = added.get(list) ?? new Map<string, number>()
    if (!items.has(markup)) items.set(markup, had(list) + items.size)
    return items.get(markup) ?? 0
  }
  const formats = new Map(
    child(tree, 'numFmts')?.children.map(({ attributes }) => [attributes.formatCode, Number(attributes.numFmtId)]),
  )
  const formatId = (code: string | undefined): number => {
    if (!code) return 0
    const id = formats.get(code) ?? Math.max(FIRST_OWN_FORMAT - 1, ...formats.values()) + 1
    if (!formats.has(code)) numberOf('numFmts', xml`<numFmt numFmtId="${id}" formatCode="${code}"/>`)
    formats.set(code, id)
    return id
  }

  return {
    cell(style) {
      const { font, fill, borders, format, align, vertical = 'center', indent, wrap, unlocked } = style
      const sides = SIDES.map((side) => {
        const [weight, color] = borders?.[side] ?? []
        return color ? xml`<${side} style="${weight}"><color rgb="${argb(color)}"/></${side}>` : xml`<${side}/>`
      })
      const fontId = numberOf('fonts', xml`<font>${fontFace(style)}<name val="${font}"/></font>`)
      const fillId = fill
        ? numberOf(
            'fills',
            xml`<fill><patternFill patternType="solid"><fgColor rgb="${argb(fill)}"/></patternFill></fill>`,
          )
        : 0
      const borderId = numberOf('borders', xml`<border>${sides}<diagonal/></border>`)
      const ids = xml`numFmtId="${formatId(format)}" fontId="${fontId}" fillId="${fillId}" borderId="${borderId}" xfId="0"`
      return numberOf(
        'cellXfs',
        xml`<xf ${ids} applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1" applyProtection="1">
          <alignment horizontal="${align ?? 'left'}" vertical="${vertical}" wrapText="${Number(!!wrap)}" indent="${indent ?? 0}"/>
          <protection locked="${Number(!unlocked)}"/></xf>`,
      )
    },
    reformatted(style, format) {
      const { attributes = {}, children = [] } = child(tree, 'cellXfs')?.children[style] ?? {}
      const written = (all: object): Xml[] => Object.entries(all).map(([key, value]) => xml` ${key}="${value}"`)
      const inner = (name: string): object => children.find((one) => one.name === name)?.attributes ?? {}
      const alignment = xml`<alignment${written({ ...inner('alignment'), shrinkToFit: 1 })}/><protection${written(inner('protection'))}/>`
      return numberOf(
        'cellXfs',
        xml`<xf${written({ ...attributes, numFmtId: formatId(format), applyNumberFormat: 1, applyAlignment: 1 })}>${alignment}</xf>`,
      )
    },
    highlight: (color, fill) =>
      numberOf(
        'dxfs',
        xml`<dxf><font><color rgb="${argb(color)}"/></font><fill><patternFill patternType="solid"><bgColor rgb="${argb(fill)}"/></patternFill></fill></dxf>`,
      ),
    write: () =>
      [...added].reduce(
        (part, [list, items]) => appendTo(part, LISTS, list, [...items.keys()].join(''), had(list) + items.size),
        source,
      ),
  }
}
