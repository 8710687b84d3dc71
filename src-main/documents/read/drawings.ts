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

function chartName(chart: Element | undefined): string {
  const title = wordsIn(child(chart, 'chart', 'title'))
  return title ? `(Chart: ${title})` : '(Chart)'
}

/** A chart on a sheet, with the cells that it shows. */
export function chartOfCells(chart: Element | undefined): string {
  const kinds = child(chart, 'chart', 'plotArea')?.children.filter(({ name }) => name.endsWith('Chart')) ?? []
  const cellsOf = (one: Element, ...names: string[]): string =>
    textIn(
      one.children.find(({ name }) => names.includes(name)),
      'f',
    )
  const series = kinds.flatMap((kind) =>
    all(kind, 'ser').map(
      (one) =>
        `${textIn(child(one, 'tx'), 'v') || 'A series'} as ${kind.name.replace('Chart', '')}: ${cellsOf(one, 'val', 'yVal')} by ${cellsOf(one, 'cat', 'xVal') || 'position'}.`,
    ),
  )
  return [chartName(chart), ...series].join(' ')
}

/** A waterfall is bars on unseen ones. Its figures are the labels that it prints, where it has its own. */
function waterfallLabels(chart: Element | undefined): Map<string | undefined, string> | undefined {
  const floats = all(all(chart, 'barChart')[0], 'ser').some((one) => child(one, 'spPr', 'noFill'))
  const labels = all(chart, 'dLbl').filter((label) => wordsIn(child(label, 'tx')))
  if (!floats || labels.length === 0 || all(chart, 'fld').length > 0) return undefined
  return new Map(labels.map((label) => [child(label, 'idx')?.attributes.val, wordsIn(child(label, 'tx'))]))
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
  const [labels, steps] = [pointsOf(series[0], 'cat', 'xVal'), waterfallLabels(chart)]
  const isWaterfall = steps?.size === labels.size
  const columns = [labels, ...(isWaterfall ? [steps] : series.map((one) => pointsOf(one, 'val', 'yVal')))]
  const indexes = [...new Set(columns.flatMap((points) => [...points.keys()]))]
  const rows = indexes.map((index) => columns.map((points) => [points.get(index) ?? '']))
  const header = [[], ...(isWaterfall ? [['Waterfall']] : series.map((one) => [textIn(child(one, 'tx'), 'v')]))]
  return joinBlocks([chartName(chart), rows.length > 0 ? writeTable([header, ...rows]) : ''])
}
