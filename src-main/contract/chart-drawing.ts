import {
  type Bar,
  barsOf,
  type Chart,
  chartColor,
  formatValue,
  isRound,
  isSideways,
  isStacked,
  seriesColor,
  showsValues,
  textWidth,
  valueStyle,
} from './chart.ts'
import { textOn } from './color.ts'
import { clip } from './format.ts'

/** One SVG element. Text and rules are in `currentColor`. */
interface Shape {
  tag: 'rect' | 'path' | 'circle' | 'text'
  attributes: Record<string, string | number>
  text?: string
}

export interface Drawing {
  width: number
  height: number
  shapes: Shape[]
}

const LETTER = 6.6
const plain = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 6 })
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 })
const percent = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 })

/** Lays a chart out, without its heading, for the window and the PDF alike. */
export function drawChart(chart: Chart, colors?: string[], room = 640, height?: number): Drawing {
  if (isRound(chart)) return drawPie(chart, colors, room)
  const below = 30 + (chart.axis ? 18 : 0) + (chart.series.length > 1 ? 22 : 0)
  const plot = (isSideways(chart) ? drawSideways : drawUpright)(
    chart,
    colors,
    room,
    height && Math.max(60, height - below),
  )
  if (chart.axis) {
    plot.shapes.push(
      text(isSideways(chart) ? 0 : room / 2, plot.height + 4, chart.axis, isSideways(chart) ? 'start' : 'middle'),
    )
    plot.height += 18
  }
  if (chart.series.length === 1) return plot
  let x = 0
  let y = plot.height + 10
  for (const [index, { name }] of chart.series.entries()) {
    const shown = clip(name, 40)
    const width = textWidth(shown) * LETTER + 36
    if (x + width > room) [x, y] = [0, y + 20]
    plot.shapes.push(...legendEntry(x, y, seriesColor(chart, index, colors), shown))
    x += width
  }
  return { ...plot, height: y + 12 }
}

/** Where each value is printed, the scale and its grid would only repeat them. */
const needsScale = (chart: Chart): boolean => !showsValues(chart) || isStacked(chart)
/** Whether the bar's label stands at its negative end. */
const hangs = (chart: Chart, { value, isChange }: Bar): boolean => !needsScale(chart) && value < 0 && !isChange

function drawUpright(chart: Chart, colors: string[] | undefined, room: number, tall?: number): Drawing {
  const bars = barsOf(chart, colors)
  const { ticks, share, format, label } = valueScale(chart, bars)
  const [top, bottom] = [chart.target ? 34 : 20, tall ?? Math.min(240, Math.max(170, room * 0.37))]
  const left = needsScale(chart) ? Math.max(...ticks.map((tick) => format(tick).length)) * LETTER + 12 : 0
  // The label of a negative bar hangs below it.
  const floor = bottom - (bars.some((bar) => hangs(chart, bar)) ? 16 : 0)
  const band = (room - left) / chart.labels.length
  const xOf = (index: number): number => left + band * (index + 0.5)
  const yOf = (value: number): number => floor - share(value) * (floor - top)
  const labels = chart.labels.map((name) => clip(name, 24))
  const every = Math.ceil((Math.max(...labels.map(textWidth)) * LETTER + 4) / band)
  const fits = (name: string, index: number): boolean =>
    Math.min(xOf(index), room - xOf(index)) >= (textWidth(name) * LETTER) / 2

  const shapes = [
    ...(needsScale(chart) ? ticks : [0]).map((tick) => rule(`M${left} ${yOf(tick)}H${room}`, tick)),
    ...(needsScale(chart) ? ticks : []).map((tick) => text(left - 8, yOf(tick), format(tick), 'end')),
    ...labels.flatMap((name, index) =>
      index % every === 0 && fits(name, index) ? text(xOf(index), bottom + 16, name, 'middle') : [],
    ),
  ]
  const lanes = isStacked(chart) ? 1 : chart.series.length
  const width = Math.min(64, (band * 0.72) / lanes)
  for (const bar of chart.type === 'line' ? [] : bars) {
    const x = xOf(bar.index) + ((bar.series % lanes) - lanes / 2) * width
    const [from, to] = [yOf(bar.from), yOf(bar.to)]
    shapes.push(box(x, Math.min(from, to), width * 0.94, Math.abs(to - from), bar.color))
    if (!showsValues(chart)) continue
    if (!isStacked(chart))
      shapes.push(text(x + width * 0.47, hangs(chart, bar) ? to + 9 : Math.min(from, to) - 9, label(bar), 'middle'))
    else if (Math.abs(to - from) > 14) shapes.push(inBar(x + width * 0.47, (from + to) / 2, label(bar), bar.color))
  }
  for (const [series, { values }] of chart.type === 'line' ? chart.series.entries() : []) {
    const fill = seriesColor(chart, series, colors)
    let line = ''
    for (const [index, value] of values.entries()) {
      if (value === null) continue
      const joined = typeof values[index - 1] === 'number'
      line += `${joined ? 'L' : 'M'}${xOf(index)} ${yOf(value)}`
      if (values.length <= 24 || !joined)
        shapes.push({ tag: 'circle', attributes: { cx: xOf(index), cy: yOf(value), r: 3, fill } })
    }
    if (line) shapes.push({ tag: 'path', attributes: { d: line, fill: 'none', stroke: fill, strokeWidth: 2 } })
  }
  const levels = (chart.target?.values ?? []).flatMap((value, index) =>
    value === null ? [] : `M${xOf(index) - band / 2} ${yOf(value)}h${band}`,
  )
  if (chart.target && levels.length > 0) {
    const dashed = { fill: 'none', stroke: 'currentColor', strokeWidth: 1.5, strokeDasharray: '6 4' }
    shapes.push({ tag: 'path', attributes: { d: levels.join(''), ...dashed } })
    shapes.push(text(room, 6, `– – ${clip(chart.target.name, 40)}`, 'end'))
  }
  return { width: room, height: bottom + 30, shapes }
}

function drawSideways(chart: Chart, colors: string[] | undefined, room: number, tall?: number): Drawing {
  const bars = barsOf(chart, colors)
  const { ticks, share, format, label } = valueScale(chart, bars)
  const lanes = isStacked(chart) ? 1 : chart.series.length
  const labels = chart.labels.map((name) => clip(name, Math.floor(room / (textWidth(name) > name.length ? 32 : 16))))
  const left = Math.max(...labels.map(textWidth)) * LETTER + 12
  const band = tall ? tall / labels.length : Math.min(12 + 16 * lanes, 640 / labels.length)
  const height = (band * 0.72) / lanes
  const bottom = band * labels.length
  const start =
    left +
    Math.max(0, ...bars.map((bar) => (hangs(chart, bar) ? Math.min(label(bar).length * LETTER + 6, room / 5) : 0)))
  const xOf = (value: number): number => start + share(value) * (room - 56 - start)

  const shapes = [
    ...(needsScale(chart) ? ticks : [0]).map((tick) => rule(`M${xOf(tick)} 0V${bottom}`, tick)),
    ...(needsScale(chart) ? ticks : []).map((tick) => text(xOf(tick), bottom + 14, format(tick), 'middle')),
    ...labels.map((name, index) => text(left - 8, band * (index + 0.5), name, 'end')),
  ]
  for (const bar of bars) {
    const y = band * (bar.index + 0.14) + (bar.series % lanes) * height
    const [from, to] = [xOf(Math.min(bar.from, bar.to)), xOf(Math.max(bar.from, bar.to))]
    shapes.push(box(from, y, to - from, height * 0.94, bar.color))
    if (!showsValues(chart)) continue
    if (hangs(chart, bar)) shapes.push(text(from - 6, y + height / 2, label(bar), 'end'))
    else if (!isStacked(chart)) shapes.push(text(to + 6, y + height / 2, label(bar), 'start'))
    else if (to - from > label(bar).length * LETTER)
      shapes.push(inBar((from + to) / 2, y + height / 2, label(bar), bar.color))
  }
  return { width: room, height: bottom + (needsScale(chart) ? 28 : 8), shapes }
}

function drawPie({ type, labels, series }: Chart, colors: string[] | undefined, room: number): Drawing {
  const values = series[0]?.values.map(Number) ?? []
  const total = values.reduce((sum, value) => sum + value, 0)
  // In a narrow room the legend stands below the pie.
  const isNarrow = room < 560
  const [cx, cy, radius] = isNarrow ? [room / 2, 90, 84] : [150, 120, 110]
  const edge = (turn: number, reach: number): string =>
    `${cx + reach * Math.sin(turn * 2 * Math.PI)} ${cy - reach * Math.cos(turn * 2 * Math.PI)}`
  const hole = type === 'doughnut' ? radius * 0.55 : 0
  let turn = 0
  const shapes = values.flatMap((value, index): Shape[] => {
    const share = value / total
    // Two arcs, because one cannot draw a whole circle.
    const arcs = [turn + share / 2, turn + share].map((to) => `A${radius} ${radius} 0 0 1 ${edge(to, radius)}`)
    const back = [turn + share / 2, turn].map((to) => `A${hole} ${hole} 0 0 0 ${edge(to, hole)}`)
    const d = `M${edge(turn, radius)}${arcs.join('')}L${edge(turn + share, hole)}${back.join('')}Z`
    turn += share
    const y = isNarrow ? 2 * cy + 12 + index * 19 : cy + (index - (values.length - 1) / 2) * 20
    return [
      { tag: 'path', attributes: { d, fill: chartColor(index, colors) } },
      ...legendEntry(isNarrow ? 0 : 310, y, chartColor(index, colors), clip(labels[index] ?? '', 30)),
      text(room - 60, y, (value < 1e6 ? plain : compact).format(value), 'end'),
      text(room - 2, y, percent.format(share), 'end'),
    ]
  })
  return { width: room, height: cy * 2 + (isNarrow ? 4 + values.length * 19 : 0), shapes }
}

interface Scale {
  ticks: number[]
  /** Where a value lies between the first tick (0) and the last (1). */
  share: (value: number) => number
  format: (value: number) => string
  label: (bar: Bar) => string
}

/** Round ticks around the values. Bars always start at zero; a line that stays far from it need not. */
function valueScale(chart: Chart, bars: Bar[]): Scale {
  const { type } = chart
  const style = valueStyle(chart)
  const values = [...bars.map(({ to }) => to), ...(chart.target?.values ?? []).filter((value) => value !== null)]
  const [least, most] = [Math.min(...values), Math.max(...values)]
  const low = type === 'line' && least > most * 0.6 && most - least > most * 1e-5 ? least : Math.min(0, least)
  const span = Math.max(0, most) - low
  const rough = (span > 1e-12 ? span : 1) / 5
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  const first = Math.floor(low / step)
  const steps = Math.max(1, Math.ceil(Math.max(0, most) / step) - first)
  const numbers = step >= 1e5 ? compact : plain
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => (first + index) * step),
    share: (value) => (value / step - first) / steps,
    format: (value) => numbers.format(value),
    label: ({ value, isChange }) => (step >= 1e5 ? compact.format(value) : formatValue(value, style, isChange)),
  }
}

function legendEntry(x: number, y: number, color: string, name: string): Shape[] {
  return [box(x, y - 5, 10, 10, color), text(x + 16, y, name, 'start')]
}

function box(x: number, y: number, width: number, height: number, fill: string): Shape {
  return { tag: 'rect', attributes: { x, y, width, height, rx: 1.5, fill } }
}

function rule(d: string, tick: number): Shape {
  return { tag: 'path', attributes: { d, stroke: 'currentColor', opacity: tick === 0 ? 0.7 : 0.12 } }
}

function text(x: number, y: number, content: string, textAnchor: 'start' | 'middle' | 'end'): Shape {
  return { tag: 'text', attributes: { x, y: y + 4, textAnchor, fontSize: 12, fill: 'currentColor' }, text: content }
}

function inBar(x: number, y: number, content: string, color: string): Shape {
  const shape = text(x, y, content, 'middle')
  return { ...shape, attributes: { ...shape.attributes, fill: textOn(color) } }
}
