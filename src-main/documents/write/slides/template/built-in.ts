import type { Theme } from '../../look.ts'
import { type OfficePackage, openPackage } from '../../office/package.ts'
import { paint, THEME_TYPE, themePart } from '../../office/theme.ts'
import { type Content, emu, type Xml, xml } from '../../office/xml.ts'
import { shapeTree } from '../stage.ts'
import { COLOR_MAP, contentType, part, slideNumber } from './parts.ts'

type Place = [x: number, y: number, width: number, height: number]

const [WIDTH, HEIGHT, MARGIN] = [960, 540, 48]
const INNER = WIDTH - 2 * MARGIN
const HALF = (INNER - 24) / 2
const MAIN = '/ppt/presentation.xml'
const MASTER = '/ppt/slideMasters/slideMaster1.xml'
/** Masters and layouts are numbered from here. */
const FIRST_ID = 2 ** 31

const faint = (name: string, percent: number): Xml => paint(name, xml`<a:alpha val="${percent * 1000}"/>`)
const GREY = paint('tx1', xml`<a:lumMod val="65000"/><a:lumOff val="35000"/>`)
const PALE = paint('bg1', xml`<a:lumMod val="88000"/>`)
const background = (name: string): Xml => xml`<p:bg><p:bgPr>${paint(name)}<a:effectLst/></p:bgPr></p:bg>`

const frame = ([x, y, width, height]: Place, form = xml`<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`): Xml =>
  xml`<a:xfrm><a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/></a:xfrm>${form}`

/** A presentation without slides, in the look's colours and fonts. From here on it is treated like a user's template. */
export function builtInTemplate(theme: Theme, footer: string): OfficePackage {
  const file = openPackage()
  let id = 1
  const named = (name: string): Xml => xml`<p:cNvPr id="${++id}" name="${name}"/>`
  const ornament = (place: Place, fill: Xml, form?: Xml): Xml =>
    xml`<p:sp><p:nvSpPr>${named('Ornament')}<p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr>${frame(place, form)}${fill}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>`
  /** A slanted band from the top of the slide to its foot, which starts at `x` and runs off the right edge. */
  const slant = (x: number, fill: Xml): Xml => {
    const corner = (across: number, down: number): Xml => xml`<a:pt x="${across}" y="${down}"/>`
    const width = WIDTH - x
    const outline = xml`<a:custGeom><a:pathLst><a:path w="${width}" h="${HEIGHT}"><a:moveTo>${corner(0, HEIGHT)}</a:moveTo>
      ${[corner(150, 0), corner(width, 0), corner(width, HEIGHT)].map((to) => xml`<a:lnTo>${to}</a:lnTo>`)}
      <a:close/></a:path></a:pathLst></a:custGeom>`
    return ornament([x, 0, width, HEIGHT], fill, outline)
  }

  function holder(name: string, attributes: Xml, { place, anchor = 't', style, text }: HolderLooks = {}): Xml {
    const edges = place && xml` lIns="0" tIns="0" rIns="0" bIns="0" anchor="${anchor}"`
    return xml`<p:sp><p:nvSpPr>${named(name)}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph ${attributes}/></p:nvPr></p:nvSpPr>
      <p:spPr>${place && frame(place)}</p:spPr><p:txBody><a:bodyPr${edges}/><a:lstStyle>${style}</a:lstStyle>
      <a:p>${text ?? xml`<a:r><a:t>${name}</a:t></a:r>`}</a:p></p:txBody></p:sp>`
  }

  /** On a dark slide the logo gets a white plate, since most logos are drawn for paper. */
  const logoPath =
    theme.logo && file.add(`/ppt/media/image#.${theme.logo.type}`, theme.logo.bytes, `image/${theme.logo.type}`)
  function logo(owner: string, [x, y, room, tallest]: Place, plate = false): Content {
    if (!theme.logo || !logoPath) return undefined
    const scale = Math.min(room / theme.logo.width, tallest / theme.logo.height)
    const [width, height] = [theme.logo.width * scale, theme.logo.height * scale]
    const [left, top] = [plate ? x : x + room - width, y + (tallest - height) / 2]
    return xml`${plate && ornament([left - 12, top - 10, width + 24, height + 20], paint('bg1'))}
      <p:pic><p:nvPicPr>${named('Logo')}<p:cNvPicPr/><p:nvPr userDrawn="1"/></p:nvPicPr>
      <p:blipFill><a:blip r:embed="${file.link(owner, 'image', logoPath)}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
      <p:spPr>${frame([left, top, width, height])}</p:spPr></p:pic>`
  }

  const footerText = xml`<a:r><a:t>${footer}</a:t></a:r>`
  const title = (): Xml => holder('Title', xml`type="title"`)
  const foot = (): Xml[] => [
    holder('Footer', xml`type="ftr" idx="11"`, { text: footerText }),
    holder('Slide number', xml`type="sldNum" idx="12"`, { text: slideNumber('‹#›') }),
  ]
  const layouts: [type: string, name: string, shapes: (path: string) => Content, dark?: boolean][] = [
    [
      'title',
      'Title Slide',
      (path) => [
        slant(640, faint('accent1', 45)),
        slant(720, paint('accent1')),
        slant(800, faint('bg1', 14)),
        ornament([64, 318, 64, 4], paint('accent2')),
        logo(path, [76, 52, 170, 40], true),
        holder('Title', xml`type="ctrTitle"`, {
          place: [64, 124, 600, 176],
          anchor: 'b',
          style: level(42, paint('bg1')),
        }),
        holder('Subtitle', xml`type="subTitle" idx="1"`, { place: [64, 340, 570, 96], style: level(21, PALE) }),
        holder('Author and date', xml`type="body" idx="13"`, {
          place: [64, 444, 560, 52],
          anchor: 'b',
          style: level(15, PALE),
        }),
      ],
      true,
    ],
    ['obj', 'Title and Content', () => [title(), holder('Text', xml`idx="1"`), foot()]],
    [
      'secHead',
      'Section Header',
      () => [
        slant(720, faint('accent1', 45)),
        slant(800, paint('accent1')),
        ornament([64, 298, 64, 4], paint('accent2')),
        holder('Title', xml`type="title"`, { place: [64, 130, 660, 150], anchor: 'b', style: level(36, paint('bg1')) }),
        holder('Text', xml`type="body" idx="1"`, { place: [64, 320, 630, 150], style: level(20, PALE) }),
        holder('01', xml`type="body" idx="13"`, {
          place: [820, 420, 104, 84],
          anchor: 'b',
          style: level(64, paint('bg1'), 'r'),
        }),
      ],
      true,
    ],
    [
      'twoObj',
      'Two Content',
      () => [
        title(),
        [0, 1].map((side) =>
          holder('Text', xml`idx="${side + 1}"`, { place: [MARGIN + side * (INNER - HALF), 112, HALF, 384] }),
        ),
        foot(),
      ],
    ],
    ['titleOnly', 'Title Only', () => [title(), foot()]],
  ]
  const layoutIds = layouts.map(([type, name, shapes, dark], index) => {
    const path = `/ppt/slideLayouts/slideLayout${index + 1}.xml`
    const content = xml`<p:cSld name="${name}">${dark && background('tx2')}${shapeTree(shapes(path))}</p:cSld>`
    const attributes = xml`${dark && xml` showMasterSp="0"`} type="${type}" preserve="1"`
    file.put(path, part('sldLayout', content, attributes), contentType('slideLayout'))
    file.link(path, 'slideMaster', MASTER)
    return xml`<p:sldLayoutId id="${FIRST_ID + index + 1}" r:id="${file.link(MASTER, 'slideLayout', path)}"/>`
  })

  const masterShapes = [
    ornament([0, 0, WIDTH, 7], paint('tx2')),
    ornament([0, 0, MARGIN, 7], paint('accent2')),
    ornament([MARGIN, 97, INNER, 0.75], faint('tx1', 22)),
    logo(MASTER, [WIDTH - MARGIN - 150, 505, 110, 22]),
    holder('Title', xml`type="title"`, { place: [MARGIN, 22, INNER, 67], anchor: 'b' }),
    holder('Text', xml`type="body" idx="1"`, { place: [MARGIN, 112, INNER, 384] }),
    holder('Footer', xml`type="ftr" idx="3"`, {
      place: [MARGIN, 507, 680, 18],
      anchor: 'ctr',
      style: level(10, xml`${GREY}${fonts('mn')}`),
      text: footerText,
    }),
    holder('Slide number', xml`type="sldNum" idx="4"`, {
      place: [WIDTH - MARGIN - 36, 507, 36, 18],
      anchor: 'ctr',
      style: level(10, xml`${GREY}${fonts('mn')}`, 'r'),
      text: slideNumber('‹#›'),
    }),
  ]
  const master = xml`<p:cSld>${background('bg1')}${shapeTree(masterShapes)}</p:cSld>${COLOR_MAP}
    <p:sldLayoutIdLst>${layoutIds}</p:sldLayoutIdLst>${TEXT_STYLES}`
  file.put(MASTER, part('sldMaster', master), contentType('slideMaster'))
  const themePath = file.add('/ppt/theme/theme#.xml', themePart(theme), THEME_TYPE)
  for (const owner of [MASTER, MAIN]) file.link(owner, 'theme', themePath)
  const main = xml`<p:sldMasterIdLst><p:sldMasterId id="${FIRST_ID}" r:id="${file.link(MAIN, 'slideMaster', MASTER)}"/></p:sldMasterIdLst>
    <p:sldSz cx="${emu(WIDTH)}" cy="${emu(HEIGHT)}"/><p:notesSz cx="6858000" cy="9144000"/><p:defaultTextStyle>${OTHER_TEXT}</p:defaultTextStyle>`
  file.put(MAIN, part('presentation', main))
  file.link('/', 'officeDocument', MAIN)
  return file
}

interface HolderLooks {
  /** Without one, the placeholder lies where the master's does. */
  place?: Place
  anchor?: string
  style?: Xml
  text?: Xml
}

function level(size: number, fill: Xml, align = 'l'): Xml {
  return xml`<a:lvl1pPr marL="0" indent="0" algn="${align}"><a:spcBef><a:spcPts val="0"/></a:spcBef><a:buNone/>
    <a:defRPr sz="${size * 100}">${fill}</a:defRPr></a:lvl1pPr>`
}

const fonts = (role: string): Xml =>
  xml`<a:latin typeface="+${role}-lt"/><a:ea typeface="+${role}-ea"/><a:cs typeface="+${role}-cs"/>`

const OTHER_TEXT = xml`<a:lvl1pPr><a:defRPr sz="1800">${paint('tx1')}${fonts('mn')}</a:defRPr></a:lvl1pPr>`
const TEXT_STYLES = xml`<p:txStyles>
  <p:titleStyle><a:lvl1pPr algn="l"><a:lnSpc><a:spcPct val="92000"/></a:lnSpc><a:buNone/>
    <a:defRPr sz="2600" b="1">${paint('tx2')}${fonts('mj')}</a:defRPr></a:lvl1pPr></p:titleStyle>
  <p:bodyStyle>${[18, 16, 14, 14, 14].map(
    (size, index) => xml`<a:lvl${index + 1}pPr marL="${emu(20 * (index + 1))}" indent="${-emu(20)}">
      <a:spcBef><a:spcPts val="${index > 0 ? 400 : 1000}"/></a:spcBef><a:buClr><a:schemeClr val="accent1"/></a:buClr>
      <a:buFont typeface="Arial"/><a:buChar char="${index > 0 ? '–' : '•'}"/>
      <a:defRPr sz="${size * 100}">${paint('tx1')}${fonts('mn')}</a:defRPr></a:lvl${index + 1}pPr>`,
  )}</p:bodyStyle>
  <p:otherStyle>${OTHER_TEXT}</p:otherStyle></p:txStyles>`
