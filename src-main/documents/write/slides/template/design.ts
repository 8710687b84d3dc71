import { contrast, mix } from '../../../../contract/color.ts'
import { all, child, type Element, parseXml, textIn, valueAt } from '../../../read/xml.ts'
import type { OfficePackage } from '../../office/package.ts'
import { ACCENTS } from '../../office/theme.ts'
import type { Box, Design, Layout, Palette, Placeholder } from '../types.ts'

const POINT = 12_700
/** Tints lean to this grey, since a pure tint of red or green looks sweet. */
const NEUTRAL = '#7f8fa6'
/** What Office assumes where a text box names no insets. */
const INSETS = { lIns: 91_440, tIns: 45_720, rIns: 91_440, bIns: 45_720 }

interface Candidate extends Layout {
  type: string | undefined
  tree: Element
  /** How many placeholders it has for pictures, charts and the like. */
  others: number
}

/** Learns a presentation's size, layouts, colours and fonts. It gives nothing if no layout has a title and room under it. */
export function readDesign(file: OfficePackage, main: string): Design | undefined {
  const { cx, cy } = child(parseXml(file.text(main)), 'sldSz')?.attributes ?? {}
  const scale = Math.min(Number(cx) / 720, Number(cy) / 540) / POINT
  if (!(scale > 0)) return undefined
  const page = { x: 0, y: 0, width: Number(cx) / POINT / scale, height: Number(cy) / POINT / scale }
  // Of several masters, the user means one that the template's own slides use. The first slide's is often for covers.
  const used = linked(file, main, 'slide')
    .flatMap((slide) => linked(file, slide, 'slideLayout'))
    .flatMap((layout) => linked(file, layout, 'slideMaster'))
  const masters = new Set([...used.slice(1), ...used, ...linked(file, main, 'slideMaster')])
  const designs = [...masters].flatMap((master) => readMaster(file, master, page, scale) ?? [])
  const design =
    designs.find(({ content }) => content.height > page.height / 2) ??
    designs.find(({ content }) => content.height > page.height / 3)
  const cover = (used[0] && readMaster(file, used[0], page, scale)?.layouts.cover) || design?.layouts.cover
  return design && cover && { ...design, layouts: { ...design.layouts, cover } }
}

const linked = (file: OfficePackage, from: string, type: string): string[] =>
  file.links(from, type).map(({ target }) => target)

function readMaster(file: OfficePackage, path: string, page: Box, scale: number): Design | undefined {
  const treeAt = (part = ''): Element => parseXml(file.text(part))
  const master = treeAt(path)
  const candidates = linked(file, path, 'slideLayout').flatMap(
    (layout) => readLayout(layout, treeAt(layout), master, scale) ?? [],
  )
  const ofType = (type: string): Candidate | undefined => candidates.find((one) => one.type === type)
  const called = (name: RegExp): Candidate | undefined =>
    candidates.find(({ tree }) => name.test(child(tree, 'cSld')?.attributes.name ?? ''))
  const plain = candidates.filter(
    ({ title, others, type }) => title.type === 'title' && others === 0 && type !== 'secHead',
  )
  const [roomiest] = plain
    .filter(({ bodies }) => bodies.length === 1)
    .sort((a, b) => areaOf(b.bodies[0]?.box) - areaOf(a.bodies[0]?.box))
  const oneBody = ofType('obj') ?? roomiest ?? plain[0] ?? candidates[0]
  if (!oneBody) return undefined
  // A layout whose title lies elsewhere would put it over the content.
  const alike = (layout: Candidate | undefined): Candidate =>
    layout && Math.abs(bottomOf(layout.title.box) - bottomOf(oneBody.title.box)) < 8 ? layout : oneBody
  const cover =
    ofType('title') ??
    candidates.find(({ title }) => title.type === 'ctrTitle') ??
    called(/title slide|cover/i) ??
    oneBody
  const theme = treeAt(linked(file, path, 'theme')[0])
  const fontOf = (role: string): string => child(all(theme, role)[0], 'latin')?.attributes.typeface ?? 'Arial'
  return {
    scale,
    page,
    content: contentOf(oneBody, page),
    layouts: {
      cover,
      section: ofType('secHead') ?? called(/section|divider/i) ?? cover,
      oneBody,
      titleOnly: alike(ofType('titleOnly')),
      twoBodies: alike(ofType('twoObj')),
    },
    font: fontOf('minorFont'),
    headingFont: fontOf('majorFont'),
    ...readColors(theme, master, oneBody.tree),
  }
}

/** Where the layout's text goes, or else the room under its title. It ends above the footer. */
function contentOf({ title, bodies: [body], footer, number }: Layout, page: Box): Box {
  const top = bottomOf(title.box) + 12
  const below = { x: title.inner.x, y: top, width: page.width - 2 * title.inner.x, height: page.height - 48 - top }
  const box = body && areaOf(body.box) > areaOf(below) * 0.4 ? body.inner : below
  const feet = [footer, number].flatMap((holder) => (holder && holder.box.y > page.height * 0.8 ? holder.box.y : []))
  return { ...box, height: Math.min(bottomOf(box), ...feet) - box.y }
}

const areaOf = (box: Box | undefined): number => (box ? box.width * box.height : 0)
const bottomOf = ({ y, height }: Box): number => y + height
const holderIn = (shape: Element): Element | undefined => child(shape, 'nvSpPr', 'nvPr', 'ph')

/** Which of the master's placeholders a placeholder inherits from. */
function roleOf(shape: Element): string {
  const { type = 'body' } = holderIn(shape)?.attributes ?? {}
  return type === 'ctrTitle' ? 'title' : type === 'subTitle' || type === 'obj' ? 'body' : type
}

function readLayout(path: string, tree: Element, master: Element, scale: number): Candidate | undefined {
  const [own = [], inherited = []] = [tree, master].map((part) => all(part, 'sp').filter(holderIn))
  const withRole = (role: string): Placeholder[] =>
    own
      .filter((shape) => roleOf(shape) === role)
      .map((shape) => {
        const parent = inherited.find((other) => roleOf(other) === role)
        const style = child(master, 'txStyles', role === 'title' ? 'titleStyle' : 'bodyStyle')
        return readPlaceholder(parent ? [shape, parent] : [shape], style, scale)
      })
      .filter(({ box }) => box.width > 0)
  const isSubtitle = ({ type }: Placeholder): number => Number(type === 'subTitle')
  const [title] = withRole('title')
  return (
    title && {
      path,
      tree,
      type: tree.attributes.type,
      title,
      bodies: withRole('body').sort((a, b) => isSubtitle(b) - isSubtitle(a) || a.box.x - b.box.x),
      footer: withRole('ftr')[0],
      number: withRole('sldNum')[0],
      others: own.filter((shape) => !['title', 'body', 'ftr', 'sldNum', 'dt'].includes(roleOf(shape))).length,
    }
  )
}

/** Each setting comes from the first of `shapes` that has it, or else from the master's text style. */
function readPlaceholder(shapes: Element[], style: Element | undefined, scale: number): Placeholder {
  const setting = (name: string, ...path: string[]): string | undefined =>
    shapes.map((shape) => child(shape, ...path)?.attributes[name]).find(Boolean)
  const letters = (name: string): string | undefined =>
    setting(name, 'txBody', 'lstStyle', 'lvl1pPr', 'defRPr') ?? child(style, 'lvl1pPr', 'defRPr')?.attributes[name]
  // Some programs keep a placeholder's style only in its sample text.
  const sample = letters('sz')
    ? undefined
    : shapes.flatMap((shape) => all(shape, 'rPr')).find(({ attributes }) => attributes.sz)
  const sampleColor = valueAt(sample, 'solidFill', 'srgbClr')
  const length = (value: string | number = 0): number => Number(value) / POINT / scale
  const [x = 0, y = 0] = ['x', 'y'].map((name) => length(setting(name, 'spPr', 'xfrm', 'off')))
  const [width = 0, height = 0] = ['cx', 'cy'].map((name) => length(setting(name, 'spPr', 'xfrm', 'ext')))
  const [left = 0, top = 0, right = 0, bottom = 0] = Object.entries(INSETS).map(([name, usual]) =>
    length(setting(name, 'txBody', 'bodyPr') ?? usual),
  )
  return {
    type: shapes[0] && holderIn(shapes[0])?.attributes.type,
    index: shapes[0] && holderIn(shapes[0])?.attributes.idx,
    box: { x, y, width, height },
    inner: { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom },
    size: Number(letters('sz') ?? sample?.attributes.sz ?? 2400) / 100 / scale,
    color: sampleColor && `#${sampleColor.toLowerCase()}`,
    passesSizeOn: letters('sz') !== undefined,
    bold: letters('b') === '1',
    capitals: letters('cap') === 'all',
    text: textIn(shapes[0]).replace(/^<?footer(?: text)?>?$/i, ''),
  }
}

function readColors(theme: Element, master: Element, layout: Element): Pick<Design, 'palette' | 'themeNames'> {
  const mapping = (all(layout, 'overrideClrMapping')[0] ?? child(master, 'clrMap'))?.attributes ?? {}
  const named = (name: string): string | undefined => colorIn(child(all(theme, 'clrScheme')[0], mapping[name] ?? name))
  function colorIn(parent: Element | undefined): string | undefined {
    const [color] = parent?.children ?? []
    const { val = '', lastClr = val } = color?.attributes ?? {}
    if (color?.name === 'schemeClr') return parent?.name === (mapping[val] ?? val) ? undefined : named(val)
    return /^[\da-f]{6}$/i.test(lastClr) ? `#${lastClr.toLowerCase()}` : undefined
  }
  const ground = child(layout, 'cSld', 'bg') ?? child(master, 'cSld', 'bg')
  const paper =
    colorIn(child(ground, 'bgPr', 'solidFill') ?? child(ground, 'bgRef') ?? all(ground, 'gs')[0]) ??
    named('bg1') ??
    '#ffffff'
  const bodyInk = colorIn(child(master, 'txStyles', 'bodyStyle', 'lvl1pPr', 'defRPr', 'solidFill'))
  const ink = [bodyInk, named('tx1'), '#000000'].find((color) => color && contrast(color, paper) >= 4.5) ?? '#ffffff'
  const series = ACCENTS.map((name) => named(name) ?? ink)
  const [accent = ink, second = ink] = series
  let strong = accent
  for (let share = 0.1; share <= 1 && contrast(strong, paper) < 4; share += 0.1) strong = mix(accent, ink, share)
  const palette: Palette = {
    paper,
    ink,
    strong,
    second,
    series,
    muted: mix(ink, paper, 0.28),
    rule: mix(ink, paper, 0.82),
    tint: mix(mix(accent, NEUTRAL, 0.7), paper, contrast(paper, '#ffffff') > 4 ? 0.8 : 0.9),
  }
  const names = [...ACCENTS, 'tx2', 'bg2', 'tx1', 'bg1']
  return { palette, themeNames: new Map(names.map((name) => [named(name) ?? '', name])) }
}
