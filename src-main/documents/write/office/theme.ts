import { mix } from '../../../contract/color.ts'
import type { Theme } from '../look.ts'
import { DRAWING, OFFICE } from './package.ts'
import { type Xml, xml } from './xml.ts'

export const THEME_TYPE = `${OFFICE}.theme+xml`
export const ACCENTS = [1, 2, 3, 4, 5, 6].map((number) => `accent${number}`)

export const paint = (name: string, change?: Xml): Xml =>
  xml`<a:solidFill><a:schemeClr val="${name}">${change}</a:schemeClr></a:solidFill>`

/** The colours and fonts that Office offers in its menus. */
export function themePart(theme: Theme): Xml {
  const colors = [
    ['dk1', theme.ink],
    ['lt1', '#ffffff'],
    ['dk2', mix(theme.heading, '#0a1220', 0.5)],
    ['lt2', theme.tint],
    ...ACCENTS.map((name, index) => [name, theme.series[index]]),
    ['hlink', theme.link],
    ['folHlink', theme.link],
  ].map(([name, color = '']) => xml`<a:${name}><a:srgbClr val="${color.slice(1).toUpperCase()}"/></a:${name}>`)
  const font = (name: string): Xml => xml`<a:latin typeface="${name}"/><a:ea typeface=""/><a:cs typeface=""/>`
  const thrice = (style: Xml): Xml[] => [style, style, style]
  return xml`<a:theme xmlns:a="${DRAWING}" name="Muster"><a:themeElements><a:clrScheme name="Muster">${colors}</a:clrScheme>
    <a:fontScheme name="Muster"><a:majorFont>${font(theme.headingFont)}</a:majorFont><a:minorFont>${font(theme.font)}</a:minorFont></a:fontScheme>
    <a:fmtScheme name="Muster"><a:fillStyleLst>${thrice(paint('phClr'))}</a:fillStyleLst>
      <a:lnStyleLst>${thrice(xml`<a:ln w="9525">${paint('phClr')}</a:ln>`)}</a:lnStyleLst>
      <a:effectStyleLst>${thrice(xml`<a:effectStyle><a:effectLst/></a:effectStyle>`)}</a:effectStyleLst>
      <a:bgFillStyleLst>${thrice(paint('phClr'))}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>`
}
