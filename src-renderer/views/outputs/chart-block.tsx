import { createElement, type ReactNode } from 'react'
import { drawChart } from '../../../src-main/contract/chart-drawing.ts'
import { type Chart, chartHeading, describeChart, parseChart } from '../../../src-main/contract/chart.ts'
import { toErrorShape } from '../../../src-main/contract/errors.ts'

export function ChartBlock({ source }: { source: string }): ReactNode {
  let chart: Chart
  try {
    chart = parseChart(source)
  } catch (error) {
    // A reply that is still arriving passes through here too, so this stays quiet.
    return (
      <figure>
        <pre>{source}</pre>
        <figcaption className="text-sm text-muted">{toErrorShape(error).message}</figcaption>
      </figure>
    )
  }
  const { width, height, shapes } = drawChart(chart)
  return (
    <figure className="py-2">
      <figcaption className="mb-2 text-base font-semibold">{chartHeading(chart)}</figcaption>
      <svg viewBox={`0 0 ${width} ${height}`} className="w-full max-w-160 overflow-visible tabular-nums">
        <title>{describeChart(chart)}</title>
        {shapes.map(({ tag, attributes, text }, key) => createElement(tag, { key, ...attributes }, text))}
      </svg>
    </figure>
  )
}
