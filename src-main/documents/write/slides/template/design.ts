import { contrast, mix } from '../../../../contract/color.ts'
import { all, child, type Element, parseXml, textIn } from '../../../read/xml.ts'
import type { OfficePackage } from '../../office/package.ts'
import type { Box, Design, Layout, Palette, Placeholder } from '../types.ts'
import { ACCENTS } from './parts.ts'

const POINT = 12_700
/** What Office assumes where a text box names no insets. */
const INSETS = { lIns: 91_440, tIns: 45_720, rIns: 91_440, bIns: 45_720 }

interface Candidate extends Layout {
  type: string | undefined
  tree: Element
  /** How many placeholders it has for pictures, charts and the like. */
  others: number
}

/** Learns a presentation's size, layouts, colours and fonts. It gives nothing if no layout has a title. */
export function readDesign(file: OfficePackage, main: string): Design | undefined {
  const treeAt = (path = ''): Element => parseXml(file.text(path))
  const linked = (from: string, type: string): string[] => file.links(from, type).map(({ target }) => target)
  const { cx, cy } = child(treeAt(main), 'sldSz')?.attributes ?? {}
  const scale = Math.min(Number(cx) / 720, Number(cy) / 540) / POINT
  const page = { x: 0, y: 0, width: Number(cx) / POINT / scale, height: Number(cy) / POINT / scale }
  // Of several masters, the one that the template's own slides use is the one that the user means.
  const used = linked(main, 'slide')
    .flatMap((slide) => linked(slide, 'slideLayout'))
    .flatMap((layout) => linked(layout, 'slideMaster'))
  const masterPath = used.at(-1) ?? linked(main, 'slideMaster')[0] ?? ''
  const master = treeAt(masterPath)
  const candidates = linked(masterPath, 'slideLayout')
    .map((path) => readLayout(path, treeAt(path), master, scale))
    .filter(({ title }) => title)

  const area = ({ bodies: [body] }: Layout): number => (body ? body.box.width * body.box.height : 0)
  const ofType = (type: string): Candidate | undefined => candidates.find((one) => one.type === type)
  const plain = candidates.filter(
    ({ title, others, type }) => title?.type === 'title' && others === 0 && type !== 'secHead',
  )
  const withBodies = (count: number): Candidate[] => plain.filter(({ bodies }) => bodies.length === count)
  const oneBody = ofType('obj') ?? withBodies(1).sort((a, b) => area(b) - area(a))[0] ?? plain[0] ?? candidates[0]
  if (!oneBody?.title || !scale) return undefined
  // A layout whose title lies elsewhere would put it over the content.
  const alike = (layout: Candidate | undefined): Candidate =>
    layout?.title && Math.abs(bottomOf(layout.title.box) - bottomOf(oneBody.title?.box ?? page)) < 8 ? layout : oneBody
  const cover = ofType('title') ?? candidates.find(({ title }) => title?.type === 'ctrTitle') ?? oneBody
  const section =
    ofType('secHead') ??
    candidates.find(({ tree }) => /section|divider/i.test(child(tree, 'cSld')?.attributes.name ?? ''))

  const { inner } = oneBody.title
  const top = bottomOf(oneBody.title.box) + 12
  const below = { x: inner.x, y: top, width: page.width - 2 * inner.x, height: page.height - 48 - top }
  const theme = treeAt(linked(masterPath, 'theme')[0])
  const fontOf = (role: string): string => child(all(theme, role)[0], 'latin')?.attributes.typeface ?? 'Arial'
  return {
    scale,
    page,
    content: area(oneBody) > below.width * below.height * 0.4 ? (oneBody.bodies[0]?.inner ?? below) : below,
    layouts: {
      cover,
      section: section ?? cover,
      oneBody,
      titleOnly: alike(ofType('titleOnly')),
      twoBodies: alike(ofType('twoObj')),
    },
    font: fontOf('minorFont'),
    headingFont: fontOf('majorFont'),
    ...readColors(theme, master, oneBody.tree),
  }
}

const bottomOf = ({ y, height }: Box): number => y + height
const holderIn = (shape: Element): Element | undefined => child(shape, 'nvSpPr', 'nvPr', 'ph')

/** Which of the master's placeholders a placeholder inherits from. */
function roleOf(shape: Element): string {
  const { type = 'body' } = holderIn(shape)?.attributes ?? {}
  return type === 'ctrTitle' ? 'title' : type === 'subTitle' || type === 'obj' ? 'body' : type
}

function readLayout(path: string, tree: Element, master: Element, scale: number): Candidate {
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
  return {
    path,
    tree,
    type: tree.attributes.type,
    title: withRole('title')[0],
    bodies: withRole('body').sort((a, b) => isSubtitle(b) - isSubtitle(a) || a.box.x - b.box.x),
    footer: withRole('ftr')[0],
    number: withRole('sldNum')[0],
    others: own.filter((shape) => !['title', 'body', 'ftr', 'sldNum', 'dt'].includes(roleOf(shape))).length,
  }
}

/** Each setting comes from the first of `shapes` that has it, or else from the master's text style. */
function readPlaceholder(shapes: Element[], style: Element | undefined, scale: number): Placeholder {
  const setting = (name: string, ...path: string[]): string | undefined =>
    shapes.map((shape) => child(shape, ...path)?.attributes[name]).find(Boolean)
  const letters = (name: string): string | undefined =>
    setting(name, 'txBody', 'lstStyle', 'lvl1pPr', 'defRPr') ?? child(style, 'lvl1pPr', 'defRPr')?.attributes[name]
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
    size: Number(letters('sz') ?? 1800) / 100 / scale,
    bold: letters('b') === '1',
    capitals: letters('cap') === 'all',
    text: textIn(shapes[0]),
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
    tint: mix(accent, paper, contrast(paper, '#ffffff') > 4 ? 0.82 : 0.93),
  }
  const names = [...ACCENTS, 'tx2', 'bg2', 'tx1', 'bg1']
  return { palette, themeNames: new Map(names.map((name) => [named(name) ?? '', name])) }
}
