import { DRAWING, OFFICE, RELATIONSHIPS } from '../../office/package.ts'
import { ACCENTS } from '../../office/theme.ts'
import { type Content, type Xml, xml } from '../../office/xml.ts'

/** The root element of a part of a presentation. */
export function part(name: string, content: Content, attributes?: Content): Xml {
  return xml`<p:${name} xmlns:a="${DRAWING}" xmlns:r="${RELATIONSHIPS}" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"${attributes}>
    ${content}</p:${name}>`
}

export const contentType = (name: string): string => `${OFFICE}.presentationml.${name}+xml`

export const COLOR_MAP = xml`<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"
  ${[...ACCENTS, 'hlink', 'folHlink'].map((name) => xml` ${name}="${name}"`)}/>`

export function slideNumber(page: number | string, style?: Xml): Xml {
  return xml`<a:fld id="{5B0E7A52-3C1D-4E8F-9A66-0D2C41F7B913}" type="slidenum">${style}<a:t>${page}</a:t></a:fld>`
}
