import { type Chart, isRound, isSideways, isStacked } from '../../../contract/chart.ts'
import { dataWorkbook, type Series, seriesOf } from './chart-data.ts'
import { type ChartStyle, fill, font, plotOf, run, showsEveryValue } from './chart-plot.ts'
import { DRAWING, OFFICE, type OfficePackage, RELATIONSHIPS } from './package.ts'
import { type Xml, xml } from './xml.ts'

const CHART = 'http://schemas.openxmlformats.org/drawingml/2006/chart'

/**
 * Adds a chart of Office's own with its figures inside, so that the reader can restyle and correct it. It gives the
 * graphic that shows the chart in the part `owner`. The chart's heading is left to the caller, except `onSheet`,
 * where the chart has a title and a frame, and its series follow cells.
 */
export function addChart(
  file: OfficePackage,
  owner: string,
  chart: Chart,
  style: ChartStyle,
  onSheet?: { series: Series[]; title: string },
): Xml {
  const folder = owner.split('/')[1]
  const series = onSheet?.series ?? seriesOf(chart)
  const path = file.add(`/${folder}/charts/chart#.xml`, xml``, `${OFFICE}.drawingml.chart+xml`)
  const dataPath =
    !onSheet &&
    file.add(`/${folder}/embeddings/figures#.xlsx`, dataWorkbook(chart.labels, series), `${OFFICE}.spreadsheetml.sheet`)
  const title =
    onSheet?.title &&
    xml`<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r>${run('rPr', { ...style, size: 12 }, style.ink, true)}
    <a:t>${onSheet.title}</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>`
  const frame = onSheet
    ? xml`${fill('#ffffff')}<a:ln w="9525">${fill(style.rule)}</a:ln>`
    : xml`<a:noFill/><a:ln><a:noFill/></a:ln>`
  const hidden = series.flatMap(({ role }, index) => (role === 'values' || role === 'target' ? [] : index))
  const legend =
    (chart.type === 'doughnut' || chart.series.length > 1 || !!chart.target) &&
    xml`<c:legend><c:legendPos val="${isRound(chart) ? 'r' : 'b'}"/>
      ${hidden.map((index) => xml`<c:legendEntry><c:idx val="${index}"/><c:delete val="1"/></c:legendEntry>`)}
      <c:overlay val="0"/>${font(style)}</c:legend>`
  file.put(
    path,
    xml`<c:chartSpace xmlns:c="${CHART}" xmlns:a="${DRAWING}" xmlns:r="${RELATIONSHIPS}"><c:roundedCorners val="0"/>
      <c:chart>${title}<c:autoTitleDeleted val="${Number(!title)}"/>
        <c:plotArea><c:layout/>${plotOf(chart, series, style)}${!isRound(chart) && axes(chart, style, !!onSheet)}
          <c:spPr><a:noFill/></c:spPr></c:plotArea>
        ${legend}<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
      <c:spPr>${frame}</c:spPr>${font(style)}
      ${dataPath && xml`<c:externalData r:id="${file.link(path, 'package', dataPath)}"><c:autoUpdate val="0"/></c:externalData>`}
    </c:chartSpace>`,
  )
  return xml`<a:graphic xmlns:a="${DRAWING}"><a:graphicData uri="${CHART}">
    <c:chart xmlns:c="${CHART}" xmlns:r="${RELATIONSHIPS}" r:id="${file.link(owner, 'chart', path)}"/>
  </a:graphicData></a:graphic>`
}

/** Where each value is printed, the scale and its grid would only repeat them. */
function axes(chart: Chart, style: ChartStyle, mayChange: boolean): Xml {
  const sideways = isSideways(chart)
  const labelled = showsEveryValue(chart, style)
  const values = chart.series.flatMap((one) => one.values.filter((value) => value !== null))
  // Left alone, Office cuts the bars' axis short when the values are close, which exaggerates their differences.
  // A fixed start would hide a cell that turns negative, so a chart on a sheet has one only where it must.
  const fromZero =
    chart.type === 'bar' &&
    values.every((value) => value >= 0) &&
    !(mayChange && Math.min(...values) <= Math.max(...values) / 2)
  // The label at the end of a negative bar needs room, or it runs into the bar's name.
  const [low, high] = [Math.min(...values), Math.max(0, ...values)]
  const hangs = chart.type === 'bar' && !isStacked(chart) && labelled && !mayChange && low < 0
  const least = fromZero ? 0 : hangs ? low - (high - low) * (sideways ? 0.2 : 0.1) : undefined
  const title =
    chart.axis &&
    xml`<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r>${run('rPr', style, style.muted, false)}<a:t>${chart.axis}</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>`
  const large = values.some((value) => Math.abs(value) >= 1000)
  const format = `${/^\p{Sc}$/u.test(chart.unit) ? `"${chart.unit}"` : ''}${large ? '#,##0' : 'General'}${chart.unit === '%' ? '"%"' : ''}`
  const rule = (color: string): Xml => xml`<c:spPr><a:ln w="9525">${fill(color)}</a:ln></c:spPr>`
  const noTicks = xml`<c:majorTickMark val="none"/><c:minorTickMark val="none"/>`
  return xml`<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="${sideways ? 'maxMin' : 'minMax'}"/></c:scaling>
      <c:delete val="0"/><c:axPos val="${sideways ? 'l' : 'b'}"/>${title}${noTicks}<c:tickLblPos val="low"/>
      ${rule(style.muted)}${font(style)}<c:crossAx val="2"/><c:crosses val="autoZero"/></c:catAx>
    <c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>${least !== undefined && xml`<c:min val="${least}"/>`}</c:scaling>
      <c:delete val="${Number(labelled && chart.type !== 'line')}"/><c:axPos val="${sideways ? 'b' : 'l'}"/>
      ${(!labelled || chart.type === 'line') && xml`<c:majorGridlines>${rule(style.rule)}</c:majorGridlines>`}
      <c:numFmt formatCode="${style.format ?? format}" sourceLinked="0"/>${noTicks}<c:tickLblPos val="nextTo"/>
      <c:spPr><a:ln><a:noFill/></a:ln></c:spPr>${font(style, style.muted)}
      <c:crossAx val="1"/><c:crosses val="${sideways ? 'max' : 'autoZero'}"/><c:crossBetween val="between"/></c:valAx>`
}
