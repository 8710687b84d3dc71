import {
  barsOf,
  type Chart,
  chartColor,
  formatValue,
  isRound,
  isSideways,
  isStacked,
  seriesColor,
  showsValues,
  valueStyle,
} from '../../../contract/chart.ts'
import { textOn } from '../../../contract/color.ts'
import { references, type Series } from './chart-data.ts'
import { type Content, type Xml, xml } from './xml.ts'

/** Colours are `#rrggbb`, and the size of the text is in points. */
export interface ChartStyle {
  colors: string[]
  ink: string
  muted: string
  rule: string
  size: number
  /** By default, the font of the file's theme. */
  font?: string
  /** Of the values, where cells give them one. */
  format?: string
  /** Of a chart on a sheet, which is small and whose values change, so that its labels may collide. */
  width?: number
}

const AXES = xml`<c:axId val="1"/><c:axId val="2"/>`
const NO_LINE = xml`<a:ln><a:noFill/></a:ln>`
/** A part of a stack or of a circle that is smaller than this has no room for its label. */
const LEAST_SHARE = 0.04

export const fill = (color: string): Xml =>
  xml`<a:solidFill><a:srgbClr val="${color.slice(1).toUpperCase()}"/></a:solidFill>`

export function font(style: ChartStyle, color = style.ink, bold = false): Xml {
  return xml`<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr>${run('defRPr', style, color, bold)}</a:pPr></a:p></c:txPr>`
}

export function run(tag: string, { size, font }: ChartStyle, color: string, bold: boolean): Xml {
  return xml`<a:${tag} sz="${Math.round(size * 100)}" b="${Number(bold)}">
    ${fill(color)}${font && xml`<a:latin typeface="${font}"/>`}</a:${tag}>`
}

export function showsEveryValue(chart: Chart, { width = Infinity, size }: ChartStyle): boolean {
  const { type, series, labels } = chart
  const digits = Math.max(...series.flatMap(({ values }) => values.map((value) => (value ?? 0).toFixed(0).length)))
  const abreast = isSideways(chart) || type === 'waterfall' ? 0 : labels.length * (isStacked(chart) ? 1 : series.length)
  if (abreast * (digits + 2) * size * 0.6 > width) return false
  return type === 'line' ? series.length === 1 && labels.length <= 12 : showsValues(chart)
}

/** The bars, lines or slices. */
export function plotOf(chart: Chart, series: Series[], style: ChartStyle): Xml {
  const written = (roles: Series['role'][], looks: (one: Series, index: number) => Content, end?: Xml): Xml[] =>
    series.flatMap((one, index) => {
      if (!roles.includes(one.role)) return []
      const { name, data } = references(chart.labels, one, index)
      return xml`<c:ser><c:idx val="${index}"/><c:order val="${index}"/>${name}${looks(one, index)}${data}${end}</c:ser>`
    })
  const lines = (roles: Series['role'][], looks: (one: Series, index: number) => Xml): Xml =>
    xml`<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>
      ${written(roles, looks, xml`<c:smooth val="0"/>`)}<c:marker val="1"/>${AXES}</c:lineChart>`

  const anyLine = (one: Series, index: number): Xml => {
    if (one.role === 'values') return lineLooks(chart, one, index, style)
    return one.role === 'tops' ? topLooks(chart, style) : one.role === 'link' ? linkLooks(style) : targetLooks(style)
  }

  if (chart.type === 'line') return lines(['values', 'target'], anyLine)
  if (isRound(chart)) {
    return xml`<c:${chart.type}Chart><c:varyColors val="1"/>${written(['values'], (one) => sliceLooks(chart, one, style))}
      <c:firstSliceAng val="0"/>${chart.type === 'doughnut' && xml`<c:holeSize val="55"/>`}</c:${chart.type}Chart>`
  }
  const stacked = isStacked(chart) || chart.type === 'waterfall'
  return xml`<c:barChart><c:barDir val="${isSideways(chart) ? 'bar' : 'col'}"/>
      <c:grouping val="${stacked ? 'stacked' : 'clustered'}"/><c:varyColors val="0"/>
      ${written(['base', 'values'], (one, index) => barLooks(chart, one, index, style))}
      <c:gapWidth val="${chart.labels.length <= 3 ? 90 : 55}"/><c:overlap val="${stacked ? 100 : -6}"/>${AXES}</c:barChart>
    ${series.some(({ role }) => role === 'tops' || role === 'target') && lines(['target', 'tops', 'link'], anyLine)}`
}

function barLooks(chart: Chart, { role, values }: Series, index: number, style: ChartStyle): Xml {
  const upright = xml`<c:invertIfNegative val="0"/>`
  if (role === 'base') return xml`<c:spPr><a:noFill/>${NO_LINE}</c:spPr>${upright}`
  const isWaterfall = chart.type === 'waterfall'
  const color = seriesColor(chart, isWaterfall ? 0 : index, style.colors)
  const bars = barsOf(chart, style.colors)
  const points = bars
    .filter((bar) => (isWaterfall || bar.series === index) && bar.color !== color)
    .map((bar) => xml`<c:dPt><c:idx val="${bar.index}"/>${upright}<c:spPr>${fill(bar.color)}</c:spPr></c:dPt>`)
  // On a sheet, a part that is zero today may not be tomorrow, so its label is hidden by the format and not dropped.
  const [code] = style.width ? (style.format ?? 'General').split(';') : []
  const printed = isStacked(chart)
    ? labels(
        numberFormat(chart, code ? { ...style, format: `${code};-${code};` } : style),
        font(style, textOn(color)),
        'ctr',
        tooSmall(
          code ? values.map((value) => value || Infinity) : values,
          Math.max(...bars.map(({ to }) => Math.abs(to))),
        ),
      )
    : // A target's line would run through the values at the bars' ends.
      chart.target && chart.series.length === 1 && points.length === 0
      ? labels(numberFormat(chart, style), font(style, textOn(color), true), 'ctr')
      : labels(numberFormat(chart, style), font(style, style.ink, chart.series.length === 1), 'outEnd')
  return xml`<c:spPr>${fill(color)}</c:spPr>${upright}${points}${!isWaterfall && showsEveryValue(chart, style) && printed}`
}

function lineLooks(chart: Chart, { values }: Series, index: number, style: ChartStyle): Xml {
  const color = seriesColor(chart, index, style.colors)
  const marker =
    values.length <= 12
      ? xml`<c:symbol val="circle"/><c:size val="6"/><c:spPr>${fill(color)}<a:ln>${fill(color)}</a:ln></c:spPr>`
      : xml`<c:symbol val="none"/>`
  const text = font(style, style.ink, true)
  // Where not every value has room, each line's last one says where it ends.
  const end = Math.max(
    0,
    values.findLastIndex((value) => value !== null),
  )
  const isHighest = chart.series.every((other) => (other.values[end] ?? -Infinity) <= (values[end] ?? 0))
  const last = xml`<c:dLbls><c:dLbl><c:idx val="${end}"/>
    ${numberFormat(chart, style)}${text}<c:dLblPos val="${isHighest ? 't' : 'b'}"/>${shown('Val')}</c:dLbl>${shown()}</c:dLbls>`
  return xml`<c:spPr><a:ln w="31750" cap="rnd">${fill(color)}<a:round/></a:ln></c:spPr><c:marker>${marker}</c:marker>
    ${showsEveryValue(chart, style) ? labels(numberFormat(chart, style), text, 't') : chart.series.length <= 4 && !style.width && last}`
}

function sliceLooks(chart: Chart, { values }: Series, style: ChartStyle): Xml {
  const total = values.reduce<number>((sum, value) => sum + (value ?? 0), 0)
  const colors = values.map((_, index) => chartColor(index, style.colors))
  const points = colors.map(
    (color, index) => xml`<c:dPt><c:idx val="${index}"/><c:bubble3D val="0"/>
      <c:spPr>${fill(color)}<a:ln w="19050">${fill('#ffffff')}</a:ln></c:spPr></c:dPt>`,
  )
  const [format, what] =
    chart.unit === '%'
      ? [numberFormat(chart, style), 'Val']
      : [xml`<c:numFmt formatCode="0%" sourceLinked="0"/>`, 'Percent']
  // A doughnut's labels lie on its slices, and Office refuses a position for them.
  const onSlices = colors.map((color, index) =>
    (values[index] ?? 0) < total * LEAST_SHARE
      ? dropped(index)
      : xml`<c:dLbl><c:idx val="${index}"/>${format}${font(style, textOn(color), true)}${shown(what)}</c:dLbl>`,
  )
  const isPie = chart.type === 'pie'
  return xml`${points}<c:dLbls>${!isPie && onSlices}${format}${font(style, style.ink, true)}
    ${isPie ? xml`<c:dLblPos val="outEnd"/>${shown(what, 'CatName')}<c:separator>${'\n'}</c:separator>` : shown(what)}</c:dLbls>`
}

function topLooks(chart: Chart, style: ChartStyle): Xml {
  const numbers = valueStyle(chart)
  const steps = (chart.type === 'waterfall' ? barsOf(chart) : []).map(
    ({ index, value, isChange }) => xml`<c:dLbl><c:idx val="${index}"/><c:tx><c:rich><a:bodyPr/><a:p><a:r>
      ${run('rPr', style, style.ink, true)}<a:t>${formatValue(value, numbers, isChange)}</a:t>
      </a:r></a:p></c:rich></c:tx><c:dLblPos val="t"/>${shown('Val')}</c:dLbl>`,
  )
  return xml`<c:spPr>${NO_LINE}</c:spPr><c:marker><c:symbol val="none"/></c:marker>
    ${showsValues(chart) && labels(numberFormat(chart, style), font(style, style.ink, true), 't', steps)}`
}

const linkLooks = ({ muted }: ChartStyle): Xml =>
  xml`<c:spPr><a:ln w="6350">${fill(muted)}</a:ln></c:spPr><c:marker><c:symbol val="none"/></c:marker>`

const targetLooks = ({ ink }: ChartStyle): Xml =>
  xml`<c:spPr><a:ln w="19050">${fill(ink)}<a:prstDash val="dash"/></a:ln></c:spPr><c:marker><c:symbol val="none"/></c:marker>`

function labels(format: Xml, text: Xml, position: string, exceptions: Xml[] = []): Xml {
  return xml`<c:dLbls>${exceptions}${format}<c:spPr><a:noFill/></c:spPr>${text}
    <c:dLblPos val="${position}"/>${shown('Val')}</c:dLbls>`
}

function tooSmall(values: Series['values'], whole: number): Xml[] {
  return values.flatMap((value, index) => (Math.abs(value ?? 0) < whole * LEAST_SHARE ? dropped(index) : []))
}

const dropped = (index: number): Xml => xml`<c:dLbl><c:idx val="${index}"/><c:delete val="1"/></c:dLbl>`

/** Office shows whatever a label does not turn off. */
function shown(...what: string[]): Xml[] {
  const flags = ['LegendKey', 'Val', 'CatName', 'SerName', 'Percent', 'BubbleSize']
  return flags.map((flag) => xml`<c:show${flag} val="${Number(what.includes(flag))}"/>`)
}

function numberFormat(chart: Chart, { format }: ChartStyle): Xml {
  const { prefix, suffix, decimals } = valueStyle(chart)
  const code = `${prefix && `"${prefix}"`}#,##0${decimals > 0 ? `.${'0'.repeat(decimals)}` : ''}${suffix && `"${suffix}"`}`
  const hasLosses = chart.series.some(({ values }) => values.some((value) => (value ?? 0) < 0))
  return xml`<c:numFmt formatCode="${format ?? (hasLosses ? `${code};"−"${code}` : code)}" sourceLinked="0"/>`
}
