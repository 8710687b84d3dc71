import { oneLine } from '../../contract/format.ts'
import { joinBlocks, writeTable } from './markdown.ts'
import { all, child, type Element, textIn } from './xml.ts'

/** The words of a shape, a diagram or a title. */
export function wordsIn(drawing: Element | undefined): string {
  return all(drawing, 'p')
    .map((paragraph) => oneLine(textIn(paragraph)))
    .filter(Boolean)
    .join(' / ')
}

export function chartName(chart: Element | undefined): string {
  const title = wordsIn(child(chart, 'chart', 'title'))
  return title ? `(Chart: ${title})` : '(Chart)'
}

/** A chart as the figures that were saved with it. */
export function chartAsTable(chart: Element | undefined): string {
  const series = all(chart, 'ser')
  const pointsOf = (one: Element | undefined, ...names: string[]): Map<string | undefined, string> => {
    const source = one?.children.find(({ name }) => names.includes(name))
    // Of labels on several levels, the first is the one beside the axis.
    const points = all(all(source, 'lvl')[0] ?? source, 'pt')
    return new Map(points.map((point) => [point.attributes.idx, textIn(point, 'v')]))
  }
  const columns = [pointsOf(series[0], 'cat', 'xVal'), ...series.map((one) => pointsOf(one, 'val', 'yVal'))]
  const indexes = [...new Set(columns.flatMap((points) => [...points.keys()]))]
  const rows = indexes.map((index) => columns.map((points) => [points.get(index) ?? '']))
  const header = [[], ...series.map((one) => [textIn(child(one, 'tx'), 'v')])]
  return joinBlocks([chartName(chart), rows.length > 0 ? writeTable([header, ...rows]) : ''])
}
