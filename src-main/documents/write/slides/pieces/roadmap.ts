// A table whose cells hold bars and milestones is a Gantt chart.
import { mix, textOn } from '../../../../contract/color.ts'
import { type Inline, plainText, type TableBlock } from '../../markdown/blocks.ts'
import { plain, sum, widthsOf } from '../text.ts'
import type { Paragraph, Scene } from '../types.ts'
import type { Cell, Row } from './table.ts'

/** With words after it, the sign starts a bar. Alone, it starts one or carries on the bar before it. */
const BAR = /^\s*(?:[█■▇]+|={2,})(?:\s+|$)/
const MILESTONE = /^\s*[◆♦◇]\s*/
export const ROADMAP_PADDING: [number, number] = [6, 4]

const starts = (sign: RegExp, spans: Inline[]): boolean => sign.test(spans[0]?.text ?? '')
const after = (sign: RegExp, spans: Inline[]): Inline[] =>
  spans.map((span, at) => (at > 0 ? span : { ...span, text: span.text.replace(sign, '') })).filter(({ text }) => text)
const isBareBar = (spans: Inline[] = []): boolean => starts(BAR, spans) && after(BAR, spans).length === 0

export const isRoadmap = (rows: TableBlock['rows']): boolean => rows.some((row) => row.slice(1).some(isBareBar))

/** All periods are equally wide, since their widths are the time axis. */
export function roadmap([header = [], ...body]: TableBlock['rows'], scene: Scene): { rows: Row[]; widths: number[] } {
  const { palette } = scene.design
  const size = Math.max(11, Math.min(scene.size - 2, 15))
  const small = Math.max(11, size - 1)
  const timed = header.map((_, at) => {
    const cells = body.map((row) => row[at] ?? [])
    return at > 0 && (cells.flat().length === 0 || cells.some((cell) => starts(BAR, cell) || starts(MILESTONE, cell)))
  })
  const isPeriod = (at: number): boolean => at >= timed.indexOf(true) && at <= timed.lastIndexOf(true)
  const [first = palette.strong, , third = palette.second] = palette.series
  const fills = [mix(first, palette.paper, 0.25), first, mix(third, '#000000', 0.2)]
  const dark = mix(palette.strong, '#000000', 0.35)

  function cellsOf(row: Inline[][]): Cell[] {
    let bars = 0
    return row.map((spans, at): Cell => {
      const words: Paragraph = { spans, size: small, color: palette.ink, align: 'center' }
      if (!isPeriod(at))
        return { fill: palette.tint, indent: 4, text: [{ spans, size, bold: at === 0, color: palette.ink }] }
      if (starts(MILESTONE, spans)) {
        const sign = { ...words, spans: plain('◆'), size: size + 2, color: palette.second }
        const label = after(MILESTONE, spans)
        return { fill: palette.tint, text: label.length > 0 ? [sign, { ...words, spans: label }] : [sign] }
      }
      if (!starts(BAR, spans)) return { fill: palette.tint, text: [words] }
      if (isBareBar(spans) && starts(BAR, row[at - 1] ?? [])) return { text: [], span: 0 }
      let span = 1
      while (isBareBar(row[at + span])) span++
      const fill = fills[bars++ % fills.length] ?? first
      // A bar without words names its dates, so that it can also be read as text.
      const dates = [...new Set([at, at + span - 1])].map((end) => plainText(header[end] ?? [])).join(' – ')
      return {
        fill,
        span,
        text: [{ ...words, spans: isBareBar(spans) ? plain(dates) : after(BAR, spans), color: textOn(fill) }],
      }
    })
  }

  const heads = header.map((spans, at): Cell => ({
    fill: dark,
    indent: isPeriod(at) ? 0 : 4,
    text: [{ spans, size, bold: true, color: textOn(dark), align: isPeriod(at) ? 'center' : 'start' }],
  }))
  const below = { color: palette.paper, weight: 5 }
  const rows = [{ cells: heads, isHeader: true, below }, ...body.map((row) => ({ cells: cellsOf(row), below }))]
  const periods = header.filter((_, at) => isPeriod(at)).length
  const widest = (scene.width * 0.4) / Math.max(1.5, header.length - periods)
  const own = header.map((_, at) => {
    const lines = rows.flatMap(({ cells }) => cells[at]?.text ?? []).map((one) => widthsOf(one, scene.design).line)
    return isPeriod(at) ? 0 : Math.min(widest, Math.max(...lines) + 28)
  })
  return { rows, widths: own.map((width) => width || (scene.width - sum(own)) / periods) }
}
