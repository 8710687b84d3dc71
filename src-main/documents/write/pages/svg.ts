import { drawChart } from '../../../contract/chart-drawing.ts'
import type { Chart } from '../../../contract/chart.ts'
import { type FlowBox, flowColors, type FlowLayout, isBold } from '../flow-layout.ts'
import type { Theme } from '../look.ts'
import { type Content, type Xml, xml } from '../office/xml.ts'
import { LINE_HEIGHT } from './measure.ts'

/** A chart is drawn with text of 12 units, which is to be 9 points on the page. */
const CHART_UNITS_A_POINT = 12 / 9

export function chartSvg(
  { chart, width, height }: { chart: Chart; width: number; height: number },
  theme: Theme,
  fonts: string[],
): string {
  const drawing = drawChart(
    chart,
    theme.series,
    width * CHART_UNITS_A_POINT,
    chart.height && height * CHART_UNITS_A_POINT,
  )
  const elements = drawing.shapes.map(({ tag, attributes, text }) => {
    const pairs = Object.entries(attributes).map(
      ([name, value]) => xml` ${name.replace(/[A-Z]/, '-$&').toLowerCase()}="${value}"`,
    )
    return xml`<${tag}${pairs}>${text}</${tag}>`
  })
  return svg(drawing, elements, theme, fonts)
}

export function flowSvg(layout: FlowLayout, theme: Theme, fonts: string[]): string {
  const { arrows, boxes, fontSize } = layout
  const shapes = [arrows.map((one) => arrow(one, theme.muted)), boxes.map((one) => box(one, fontSize, theme))]
  // On a clear ground, LibreOffice draws a grey edge around each label.
  const ground = xml`<rect width="${layout.width}" height="${layout.height}" fill="#ffffff"/>`
  return svg(layout, [ground, shapes], theme, fonts)
}

export const cornerRadius = ({ shape, height }: FlowBox): number => Math.min(shape === 'round' ? 14 : 3, height / 2)

function svg(
  { width, height }: { width: number; height: number },
  content: Content,
  theme: Theme,
  fonts: string[],
): string {
  const style = xml`color="${theme.ink}" font-family="${fonts.map((font) => `'${font}'`).join()}"`
  return xml`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${style}>${content}</svg>`.markup
}

function arrow({ points, dashed }: FlowLayout['arrows'][number], color: string): Content {
  const [from, to] = points.slice(-2)
  if (!from || !to) return false
  const angle = Math.atan2(to.y - from.y, to.x - from.x)
  const line = [...points.slice(0, -1), { x: to.x - 4 * Math.cos(angle), y: to.y - 4 * Math.sin(angle) }]
  return xml`<path d="M${line.map(({ x, y }) => `${x} ${y}`).join('L')}" fill="none" stroke="${color}"${dashed && xml` stroke-dasharray="3 2"`}/>
    <path d="M0 0l-6 -2.8v5.6z" fill="${color}" transform="translate(${to.x} ${to.y}) rotate(${(angle * 180) / Math.PI})"/>`
}

function box(one: FlowBox, size: number, theme: Theme): Xml {
  const { x, y, width, height, shape, lines } = one
  const colors = flowColors(one, theme)
  const [across, down] = [x + width / 2, y + height / 2]
  const outline =
    shape === 'decision'
      ? xml`path d="M${across} ${y}L${x + width} ${down}L${across} ${y + height}L${x} ${down}z"`
      : xml`rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${cornerRadius(one)}"`
  const weight = isBold(one) ? 'bold' : 'normal'
  const texts = lines.map((line, index) => {
    const baseline = down + size * (0.32 + LINE_HEIGHT * (index - (lines.length - 1) / 2))
    return xml`<text x="${across}" y="${baseline}" text-anchor="middle" font-size="${size}" font-weight="${weight}" fill="${colors.text}">${line}</text>`
  })
  return xml`<${outline} fill="${colors.fill}" stroke="${colors.line ?? 'none'}" stroke-width="0.75"/>${texts}`
}
