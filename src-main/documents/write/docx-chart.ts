import { ChartRun } from 'docx/charts'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { type Chart, chartColor, describeChart, isSideways, showsValues } from '../../contract/chart.ts'
import { FONT, hex } from './docx-styles.ts'
import { LOOK } from './page-look.ts'

/** A chart of Word's own, with its data inside, so that the reader can restyle and correct it. */
export function chartRun(chart: Chart): ChartRun {
  const font = { size: 9, color: hex(LOOK.ink) }
  const sideways = isSideways(chart)
  const bars = chart.labels.length * (12 + 16 * chart.series.length)
  const common = {
    categories: chart.labels,
    font: { name: FONT },
    chartArea: { border: 'none' },
    transformation: { width: 610, height: sideways ? Math.min(bars + 70, 680) : 290 },
    altText: { name: 'Chart', description: describeChart(chart) },
  } as const
  if (chart.type === 'pie') {
    const colors = chart.labels.map((_, index) => hex(chartColor(index)))
    return new ChartRun({
      ...common,
      type: 'pie',
      series: chart.series.map((series) => ({ ...series, name: series.name || chart.title, colors })),
      legend: { position: 'right', font },
      dataLabels: { percentage: true, position: 'outsideEnd', font },
    })
  }

  const large = chart.series.some(({ values }) => values.some((value) => Math.abs(value ?? 0) >= 1000))
  const numberFormat = large ? '#,##0' : 'General'
  const positive = chart.series.every(({ values }) => values.every((value) => (value ?? 0) >= 0))
  const plot = {
    ...common,
    series: chart.series.map((series, index) => ({
      ...series,
      name: series.name || chart.title,
      color: hex(chartColor(index)),
    })),
    legend: chart.series.length > 1 && ({ position: 'bottom', font } as const),
    categoryAxis: { font, reverseOrder: sideways },
    // Left alone, Word cuts the bars' axis short when the values are close, which exaggerates their differences.
    valueAxis: { font, numberFormat, minimum: chart.type === 'bar' && positive ? 0 : undefined },
    dataLabels: showsValues(chart) ? { value: true, numberFormat, font } : undefined,
  }
  if (chart.type === 'line') return new ChartRun({ ...plot, type: 'line', markers: chart.labels.length <= 24 })
  return new ChartRun({ ...plot, type: sideways ? 'bar' : 'column', gapWidth: 60, overlap: -5 })
}

/** The library has no setting for this, and puts labels on the zero line, where negative bars cover them. */
export function withLabelsAtEdge(docx: Uint8Array): Uint8Array {
  const entries = unzipSync(docx)
  for (const [path, xml] of Object.entries(entries)) {
    if (/^word\/charts\/[^/]+\.xml$/.test(path))
      entries[path] = strToU8(strFromU8(xml).replace('<c:tickLblPos val="nextTo"', '<c:tickLblPos val="low"'))
  }
  return zipSync(entries)
}
