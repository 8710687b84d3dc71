import { type FlowBox, flowColors, type FlowLayout, isBold } from '../flow-layout.ts'
import { addChart } from '../office/chart.ts'
import { type Content, emu, type Xml, xml } from '../office/xml.ts'
import type { Element } from '../pages/elements.ts'
import { cornerRadius } from '../pages/svg.ts'
import { fontSize, hex, setting, spacing, toggle, WORD_2010 } from './markup.ts'
import type { Part } from './part.ts'

const PICTURE = 'http://schemas.openxmlformats.org/drawingml/2006/picture'

type Drawing = Extract<Element, { kind: 'picture' | 'chart' | 'flow' }>
type Frame = Pick<FlowBox, 'x' | 'y' | 'width' | 'height'>

/** A run that shows a picture, a chart or a diagram. The last two are Word's own, so the reader can change them. */
export function drawing(element: Drawing, part: Part): Xml {
  const fallback = part.fallbacks.get(element)
  if (!fallback) return xml`<w:r>${inline(element, part)}</w:r>`
  return xml`<w:r><mc:AlternateContent><mc:Choice Requires="wpc">${inline(element, part)}</mc:Choice>
    <mc:Fallback>${inline(fallback, part)}</mc:Fallback></mc:AlternateContent></w:r>`
}

function inline(element: Drawing, part: Part): Xml {
  const id = part.nextId()
  return xml`<w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
    <wp:extent cx="${emu(element.width)}" cy="${emu(element.height)}"/>
    <wp:docPr id="${id}" name="${element.kind} ${id}" descr="${element.description}"/>${graphicOf(element, part)}</wp:inline></w:drawing>`
}

const graphic = (uri: string, content: Content): Xml =>
  xml`<a:graphic><a:graphicData uri="${uri}">${content}</a:graphicData></a:graphic>`
const place = ({ x, y, width, height }: Frame): Xml =>
  xml`<a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/>`
const fill = (color: string | undefined): Xml =>
  color ? xml`<a:solidFill><a:srgbClr val="${hex(color)}"/></a:solidFill>` : xml`<a:noFill/>`

function graphicOf(element: Drawing, part: Part): Xml {
  const { file, path, theme } = part
  const frame = { ...element, x: 0, y: 0 }
  if (element.kind === 'chart') return addChart(file, path, element.chart, { ...theme, colors: theme.series, size: 9 })
  if (element.kind === 'flow') {
    const { arrows, boxes, fontSize } = element.layout
    const shapes = [arrows.map((one) => arrow(one, part)), boxes.map((one) => box(one, fontSize, part))]
    return graphic(`${WORD_2010}/wordprocessingCanvas`, xml`<wpc:wpc><wpc:bg/><wpc:whole/>${shapes}</wpc:wpc>`)
  }
  const { bytes, type } = element.picture
  const link = file.link(path, 'image', file.add(`/word/media/picture#.${type}`, bytes, `image/${type}`))
  return graphic(
    PICTURE,
    xml`<pic:pic xmlns:pic="${PICTURE}"><pic:nvPicPr><pic:cNvPr id="0" name=""/><pic:cNvPicPr/></pic:nvPicPr>
      <pic:blipFill><a:blip r:embed="${link}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
      <pic:spPr><a:xfrm>${place(frame)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>`,
  )
}

function shape({ nextId }: Part, frame: Frame, look: Xml, text?: Xml): Xml {
  const id = nextId()
  return xml`<wps:wsp><wps:cNvPr id="${id}" name="Shape ${id}"/><wps:cNvSpPr/>
    <wps:spPr><a:xfrm>${place(frame)}</a:xfrm>${look}</wps:spPr>${text && xml`<wps:txbx><w:txbxContent>${text}</w:txbxContent></wps:txbx>`}
    <wps:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:noAutofit/></wps:bodyPr></wps:wsp>`
}

function arrow({ points, dashed }: FlowLayout['arrows'][number], part: Part): Content {
  if (points.length === 0) return false
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)]
  const [x, y] = [Math.min(...xs), Math.min(...ys)]
  const frame = { x, y, width: Math.max(0.1, Math.max(...xs) - x), height: Math.max(0.1, Math.max(...ys) - y) }
  const steps = points.map((point, index) => {
    const step = index === 0 ? 'moveTo' : 'lnTo'
    return xml`<a:${step}><a:pt x="${emu(point.x - x)}" y="${emu(point.y - y)}"/></a:${step}>`
  })
  return shape(
    part,
    frame,
    xml`<a:custGeom><a:avLst/><a:pathLst><a:path w="${emu(frame.width)}" h="${emu(frame.height)}" fill="none">${steps}</a:path></a:pathLst></a:custGeom>
      <a:noFill/><a:ln w="${emu(1)}">${fill(part.theme.muted)}${dashed && xml`<a:prstDash val="dash"/>`}<a:tailEnd type="triangle"/></a:ln>`,
  )
}

function box(one: FlowBox, size: number, part: Part): Content {
  const colors = flowColors(one, part.theme)
  const radius = cornerRadius(one) / Math.min(one.width, one.height)
  const look = (geometry: Xml): Xml =>
    xml`${geometry}${fill(colors.fill)}<a:ln w="${emu(0.75)}">${fill(colors.line)}</a:ln>`
  const style = xml`<w:rPr>${toggle('b', isBold(one))}${setting('color', hex(colors.text))}${fontSize(Math.floor(size * 2) / 2)}</w:rPr>`
  const lines = one.lines.map((line, index) => xml`${index > 0 && xml`<w:br/>`}<w:t>${line}</w:t>`)
  const text = xml`<w:p><w:pPr>${spacing({ before: 0, after: 0, line: 1 })}${setting('jc', 'center')}${style}</w:pPr><w:r>${style}${lines}</w:r></w:p>`
  if (one.shape !== 'decision') {
    const corners = xml`<a:gd name="adj" fmla="val ${Math.round(radius * 100_000)}"/>`
    return shape(part, one, look(xml`<a:prstGeom prst="roundRect"><a:avLst>${corners}</a:avLst></a:prstGeom>`), text)
  }
  // Word's own diamond gives its text only half of its width.
  const points = ['1 0', '2 1', '1 2', '0 1'].map((point, index) => {
    const [step, [x, y]] = [index === 0 ? 'moveTo' : 'lnTo', point.split(' ')]
    return xml`<a:${step}><a:pt x="${x}" y="${y}"/></a:${step}>`
  })
  const diamond = xml`<a:custGeom><a:avLst/><a:rect l="l" t="t" r="r" b="b"/><a:pathLst><a:path w="2" h="2">${points}<a:close/></a:path></a:pathLst></a:custGeom>`
  return shape(part, one, look(diamond), text)
}
