import { z } from 'zod'
import { type Chart, parseChart } from '../../../contract/chart.ts'
import { withoutNames } from '../../formulas/calculate.ts'
import type { Standpoint } from '../../formulas/fields.ts'
import { areaOf, PINNED, rangeOf, sheetPrefix } from '../../formulas/syntax.ts'
import type { Area } from '../../formulas/syntax.ts'
import type { Cell } from '../../types.ts'
import { seriesOf } from '../office/chart-data.ts'
import type { Binder } from './bind.ts'
import { plainSheet, sheetName, valueEntry } from './draft/sheets.ts'
import { shownAs } from './formats.ts'
import type { Sheet, SheetChart } from './types.ts'

const MOST_POINTS = 5000
const linkedBlock = z.looseObject({
  labels: z.string(),
  series: z.array(z.looseObject({ values: z.string() })),
  target: z.looseObject({ values: z.string() }).optional(),
})

/** The cells of an area, row by row and without holes. */
export type CellReader = (sheet: string, area: Area) => { value: Cell; format?: string }[]

/** Fills in each chart. One that was given figures and not ranges gets a sheet for them, which this returns. */
export function drawCharts(sheets: Sheet[], binder: Binder, read: CellReader, taken: Set<string>): Sheet[] {
  return sheets.flatMap(({ name, pieces }) =>
    pieces.flatMap((piece) =>
      (piece.kind === 'charts' ? piece.charts : []).flatMap((one) => {
        const linked = linkedBlock.safeParse(tryJson(one.source)).data
        if (!linked) return withOwnSheet(one, taken)
        one.drawn = link(linked, { sheet: name, row: piece.area.top, column: piece.area.left }, binder, read)
        return []
      }),
    ),
  )
}

function tryJson(source: string): unknown {
  try {
    return JSON.parse(source)
  } catch {
    return undefined
  }
}

const absolute = (sheet: string, area: Area): string => sheetPrefix(sheet) + rangeOf(area, PINNED)

function withOwnSheet(one: SheetChart, taken: Set<string>): Sheet {
  const chart = parseChart(one.source)
  const [name, series] = [sheetName(chart.title || 'Chart data', taken), seriesOf(chart)]
  const column = (left: number): string => absolute(name, { top: 1, bottom: chart.labels.length, left, right: left })
  one.drawn = {
    chart,
    series: series.map((each, index) => ({ ...each, cells: { labels: column(0), values: column(index + 1) } })),
  }
  const header = [chart.unit || 'Label', ...series.map((each) => each.name || 'Value')]
  const rows = chart.labels.map((label, index) => [label, ...series.map(({ values }) => values[index] ?? null)])
  return plainSheet(
    name,
    [header, ...rows].map((row) => row.map(valueEntry)),
  )
}

function link(
  block: z.infer<typeof linkedBlock>,
  from: Standpoint,
  binder: Binder,
  read: CellReader,
): SheetChart['drawn'] {
  const rangeAt = (text: string): { address: string; cells: ReturnType<CellReader> } | undefined => {
    const bound = binder.bind(text.replace(/^=/, ''), from)
    const node = bound && withoutNames(bound, binder.names)
    if (!node) return undefined
    const area = node.kind === 'cells' ? areaOf(node.text) : undefined
    const sides = area ? [area.bottom - area.top, area.right - area.left] : []
    if (node.kind === 'cells' && area && Math.min(...sides) === 0 && Math.max(...sides) < MOST_POINTS)
      return { address: absolute(node.sheet ?? from.sheet, area), cells: read(node.sheet ?? from.sheet, area) }
    binder.fault(from, `The chart's range ${text}`, `must be one row or one column of at most ${MOST_POINTS} cells`)
    return undefined
  }
  // The block's other keys are checked as in any chart.
  const shape = parseChart(
    JSON.stringify({
      ...block,
      labels: [''],
      series: block.series.map((one) => ({ ...one, values: [1] })),
      target: block.target && { ...block.target, values: [1] },
    }),
  )
  if (shape.type === 'waterfall')
    binder.fault(from, 'A waterfall', 'cannot follow cells: give its figures, or use bars')
  const labels = rangeAt(block.labels)
  const wanted = [block.series, block.target ?? []].flat()
  const ranges = wanted.flatMap(({ values }) => rangeAt(values) ?? [])
  if (!labels || ranges.length < wanted.length) return undefined
  if (ranges.some(({ cells }) => cells.length !== labels.cells.length))
    binder.fault(from, 'The chart', 'needs as many values in each series as labels')
  const series = ranges.map(({ address, cells }, index) => ({
    role: index < shape.series.length ? ('values' as const) : ('target' as const),
    color: shape.series[index]?.color,
    name: (shape.series[index] ?? shape.target)?.name || shape.title,
    values: cells.map(({ value }) => (typeof value === 'number' ? value : null)),
    cells: { labels: labels.address, values: address },
  }))
  const chart: Chart = {
    ...shape,
    labels: labels.cells.map(({ value, format }) => shownAs(value, format)),
    series: series.slice(0, shape.series.length),
    target: series[shape.series.length],
  }
  const format = ranges[0]?.cells.find((cell) => cell.format)?.format
  const isLarge = series.some(({ values }) => values.some((value) => Math.abs(value ?? 0) >= 100))
  return { chart, series, format: isLarge ? format?.replaceAll(/\.0+(?![0%])/g, '') : format }
}
