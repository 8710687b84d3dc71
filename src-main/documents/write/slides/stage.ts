import { type Chart, describeChart } from '../../../contract/chart.ts'
import { mix } from '../../../contract/color.ts'
import { splitLines, type Inline } from '../markdown/blocks.ts'
import { addChart } from '../office/chart.ts'
import type { OfficePackage } from '../office/package.ts'
import { type Content, emu, type Xml, xml } from '../office/xml.ts'
import type { Picture } from '../pictures.ts'
import { isRightToLeft } from '../scripts.ts'
import { CODE_FONT, indentOf, withEquations } from './text.ts'
import type { Box, Design, Paragraph, Placeholder } from './types.ts'

export interface Shape {
  name: string
  box: Box
  /** One of DrawingML's preset shapes, and the share by which it is rounded or pointed. */
  form?: string
  adjust?: number
  fill?: string
  outline?: string
  text?: Paragraph[]
  /** Left and right, then top and bottom. */
  padding?: [number, number]
  anchor?: 't' | 'ctr' | 'b'
  /** Its text is already broken into lines. */
  unwrapped?: boolean
  /** The shape is running text, so it becomes one of the layout's placeholders while there are any. */
  isBody?: boolean
}

interface Line {
  points: { x: number; y: number }[]
  color: string
  weight: number
  arrow?: boolean
  dashed?: boolean
}

/** One slide, being drawn. */
export interface Stage {
  shape: (shape: Shape) => void
  /** Text that takes its place and its style from the layout. */
  placeholder: (holder: Placeholder, text: Paragraph[] | Xml) => void
  line: (line: Line) => void
  picture: (picture: Picture, box: Box, description: string) => void
  chart: (chart: Chart, box: Box, size: number) => void
  frame: (name: string, box: Box, graphic: Xml, description?: string) => void
  paragraphs: (text: Paragraph[]) => Xml[]
  fill: (color: string | undefined) => Xml
  length: (length: number) => number
  /** How many shapes are running text. */
  bodies: () => number
  /** The shapes, with the running text in these placeholders. */
  finish: (bodies: Placeholder[]) => Xml
}

const ALIGN = { start: 'l', center: 'ctr', end: 'r' }
/** Each program draws these emoji in its own way, or not at all, so they become plain dots. */
const LIGHTS: Record<string, string> = { '🟢': '#2e9470', '🟡': '#e0a800', '🟠': '#e08a2e', '🔴': '#cf4f4a' }
const LIGHT = new RegExp(`(${Object.keys(LIGHTS).join('|')})`, 'u')

/** The colour of the dot that a text starts with, and the text without it. */
export function takeLight(text: string): { light?: string; rest: string } {
  const [, sign = '', rest = text] = new RegExp(`^${LIGHT.source} *([^]*)`, 'u').exec(text) ?? []
  // Darker than the dot, so that it reads as text and white text reads on it.
  return { light: LIGHTS[sign] && mix(LIGHTS[sign], '#000000', 0.2), rest }
}

export function createStage(file: OfficePackage, path: string, design: Design, language?: string): Stage {
  const { palette, scale, themeNames } = design
  const shapes: ((bodies: Placeholder[]) => Xml)[] = []
  let bodies = 0
  const length = (value: number): number => emu(value * scale)
  const hundredths = (size: number): number => Math.floor(size * scale * 2) * 50
  const named = (name: string, description?: string): Xml =>
    xml`<p:cNvPr id="${shapes.length + 2}" name="${name} ${shapes.length + 1}"${description && xml` descr="${description}"`}/>`
  const place = ({ x, y, width, height }: Box): Xml =>
    xml`<a:off x="${length(x)}" y="${length(y)}"/><a:ext cx="${length(width)}" cy="${length(height)}"/>`
  const add = (shape: Xml): void => void shapes.push(() => shape)

  function color(value: string): Xml {
    const name = themeNames.get(value)
    return name ? xml`<a:schemeClr val="${name}"/>` : xml`<a:srgbClr val="${value.slice(1).toUpperCase()}"/>`
  }
  const fill: Stage['fill'] = (value) => (value ? xml`<a:solidFill>${color(value)}</a:solidFill>` : xml`<a:noFill/>`)

  function run(span: Inline, paragraph: Paragraph, inheritedSize?: number): Xml[] {
    const flag = (name: string, value: Content): Content => value && xml` ${name}="${value}"`
    const attributes = [
      flag('lang', language),
      flag('sz', paragraph.size !== inheritedSize && hundredths(paragraph.size)),
      flag('b', (span.bold ?? paragraph.bold) && 1),
      flag('i', (span.italic ?? paragraph.italic) && 1),
      flag('u', span.underline && 'sng'),
      flag('strike', span.strike && 'sngStrike'),
      flag('baseline', (span.note ?? span.raised) ? 30_000 : span.lowered && -25_000),
    ]
    const font = span.code ? CODE_FONT : inheritedSize === undefined && (paragraph.heading ? '+mj-lt' : '+mn-lt')
    const link =
      span.link && xml`<a:hlinkClick r:id="${file.link(path, 'hyperlink', URL.parse(span.link)?.href ?? span.link)}"/>`
    const usual = span.bold && paragraph.color === palette.ink ? palette.strong : paragraph.color
    return String(span.note ?? span.text)
      .split(LIGHT)
      .filter(Boolean)
      .map((text) => {
        const light = LIGHT.test(text) ? LIGHTS[text] : undefined
        const ink = light ?? usual
        return xml`<a:r><a:rPr${attributes}>${ink && fill(ink)}${font && xml`<a:latin typeface="${font}"/>`}${link}</a:rPr>
        <a:t>${light ? '●' : text}</a:t></a:r>`
      })
  }

  function body(paragraph: Paragraph, inheritedSize?: number): Xml {
    const size = paragraph.size !== inheritedSize && xml` sz="${hundredths(paragraph.size)}"`
    const lines = splitLines(withEquations(paragraph.spans)).map((line, index) => [
      index > 0 && xml`<a:br><a:rPr${size}/></a:br>`,
      line.map((span) => run(span, paragraph, inheritedSize)),
    ])
    return xml`${lines}<a:endParaRPr${size}/>`
  }

  const runsLeft = ({ spans }: Paragraph): boolean => isRightToLeft({ kind: 'paragraph', spans })

  /** Spacing and bullets are spelled out, since the text was measured with them and not with the template's. */
  const paragraphs: Stage['paragraphs'] = (text) =>
    text.map((paragraph, index) => {
      const { marker, depth = 0, align = 'start', before = 0 } = paragraph
      const hanging = marker === undefined ? 0 : indentOf({ ...paragraph, depth: 1 })
      const rtl = runsLeft(paragraph)
      const sign =
        typeof marker === 'number'
          ? xml`<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="${Math.min(Math.max(marker, 1), 32_767)}"/>`
          : xml`<a:buFont typeface="Arial"/><a:buChar char="${depth > 1 ? '–' : '•'}"/>`
      const bulletColor = paragraph.color === palette.ink ? palette.strong : (paragraph.color ?? palette.strong)
      return xml`<a:p><a:pPr marL="${length(indentOf(paragraph))}" lvl="${Math.min(Math.max(depth - 1, 0), 8)}" indent="${-length(hanging)}" algn="${rtl && align === 'start' ? 'r' : ALIGN[align]}" rtl="${Number(rtl)}">
        <a:lnSpc><a:spcPct val="100000"/></a:lnSpc>
        <a:spcBef><a:spcPts val="${index > 0 ? hundredths(before) : 0}"/></a:spcBef><a:spcAft><a:spcPts val="0"/></a:spcAft>
        ${marker === undefined ? xml`<a:buNone/>` : xml`<a:buClr>${color(bulletColor)}</a:buClr>${sign}`}
      </a:pPr>${body(paragraph)}</a:p>`
    })

  const holderOf = ({ type, index }: Placeholder): Xml =>
    xml`<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
      <p:nvPr><p:ph${type && xml` type="${type}"`}${index && xml` idx="${index}"`}/></p:nvPr>`

  const frame: Stage['frame'] = (name, box, graphic, description) =>
    add(xml`<p:graphicFrame><p:nvGraphicFramePr>${named(name, description)}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
      <p:xfrm>${place(box)}</p:xfrm>${graphic}</p:graphicFrame>`)

  return {
    fill,
    length,
    frame,
    paragraphs,
    bodies: () => bodies,
    shape({ name, box, form = 'rect', adjust, text = [], padding: [across, down] = [0, 0], anchor = 't', ...shape }) {
      const [label, nth] = [named(name), shape.isBody ? bodies++ : -1]
      const guide = adjust !== undefined && xml`<a:gd name="adj" fmla="val ${Math.round(adjust * 100_000)}"/>`
      const words = xml`<p:txBody><a:bodyPr wrap="${shape.unwrapped ? 'none' : 'square'}" lIns="${length(across)}" tIns="${length(down)}" rIns="${length(across)}" bIns="${length(down)}" anchor="${anchor}">
        <a:noAutofit/></a:bodyPr><a:lstStyle/>${paragraphs(text)}</p:txBody>`
      const own = xml`<p:cNvSpPr${!shape.fill && xml` txBox="1"`}/><p:nvPr/>`
      shapes.push(
        ({ [nth]: holder }) => xml`<p:sp><p:nvSpPr>${label}${holder ? holderOf(holder) : own}</p:nvSpPr>
          <p:spPr><a:xfrm>${place(box)}</a:xfrm><a:prstGeom prst="${form}"><a:avLst>${guide}</a:avLst></a:prstGeom>
          ${fill(shape.fill)}<a:ln w="${length(1)}">${fill(shape.outline)}</a:ln></p:spPr>${text.length > 0 && words}</p:sp>`,
      )
    },
    placeholder(holder, text) {
      const written = Array.isArray(text)
        ? text.map(
            (one) =>
              xml`<a:p>${runsLeft(one) && xml`<a:pPr algn="r" rtl="1"/>`}${body(one, holder.passesSizeOn ? holder.size : 0)}</a:p>`,
          )
        : text
      add(xml`<p:sp><p:nvSpPr>${named(/title$/i.test(holder.type ?? '') ? 'Title' : 'Text')}${holderOf(holder)}</p:nvSpPr><p:spPr/>
        <p:txBody><a:bodyPr/><a:lstStyle/>${written}</p:txBody></p:sp>`)
    },
    line({ points, color, weight, arrow, dashed }) {
      for (const [index, to] of points.slice(1).entries()) {
        const from = points[index] ?? to
        const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)]
        const box = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height }
        const head = arrow && index === points.length - 2 && xml`<a:tailEnd type="triangle"/>`
        add(xml`<p:cxnSp><p:nvCxnSpPr>${named('Line')}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr><p:spPr>
          <a:xfrm flipH="${Number(to.x < from.x)}" flipV="${Number(to.y < from.y)}">${place(box)}</a:xfrm>
          <a:prstGeom prst="line"><a:avLst/></a:prstGeom>
          <a:ln w="${length(weight)}">${fill(color)}${dashed && xml`<a:prstDash val="dash"/>`}${head}</a:ln></p:spPr></p:cxnSp>`)
      }
    },
    picture({ bytes, type }, box, description) {
      const image = file.link(path, 'image', file.add(`/ppt/media/image#.${type}`, bytes, `image/${type}`))
      add(xml`<p:pic><p:nvPicPr>${named('Picture', description)}
        <p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
        <p:blipFill><a:blip r:embed="${image}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
        <p:spPr><a:xfrm>${place(box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>`)
    },
    chart(chart, box, size) {
      const style = { ...palette, colors: palette.series, size: hundredths(size) / 100 }
      frame('Chart', box, addChart(file, path, chart, style), describeChart(chart))
    },
    finish: (holders) => shapeTree(shapes.map((shape) => shape(holders))),
  }
}

export function shapeTree(shapes: Content): Xml {
  return xml`<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${shapes}</p:spTree>`
}
