import { clip } from '../../contract/format.ts'
import { type Area, areaOf, type Expression, FormulaFault, mapNodes, type Place, PINNED, rangeOf } from './syntax.ts'

/** A table whose cells formulas can name by its headers and by the labels of its rows. */
export interface Region {
  sheet: string
  /** The first is the one that messages use. */
  names: string[]
  /** With its header and totals. */
  whole: Area
  body: Area
  /** In lower case, with the column or row. A text that stands twice has none. */
  headers: Map<string, number | undefined>
  labels: Map<string, number | undefined>
  /** The rows of the body that sum up others. */
  subtotals: number[]
}

export interface Standpoint extends Place {
  sheet: string
  /** The table that the formula stands in. */
  region?: Region
  /** It is a rule for many cells, so what it names must not move with the cell. */
  isRule?: boolean
}

export function indexTexts(texts: string[], first: number): Map<string, number | undefined> {
  const index = new Map<string, number | undefined>()
  for (const [at, text] of texts.entries())
    if (text) index.set(keyOf(text), index.has(keyOf(text)) ? undefined : first + at)
  return index
}

const keyOf = (text: string): string => text.trim().replaceAll(/\s+/g, ' ').toLowerCase()
const lettersOf = (name: string): string => name.replaceAll(/[^\p{L}\d]/gu, '').toLowerCase()
const listed = (texts: Iterable<string>): string => clip([...texts].slice(0, 30).join(', '), 300)

/** Replaces `[@Price]`, `Costs[Amount]` and their like by plain references, which every program understands. */
export function resolveFields(expression: Expression, from: Standpoint, regions: Region[]): Expression {
  const summed = new Set<Expression>()
  return mapNodes(expression, (node) => {
    if (node.kind === 'field') {
      const region = regionNamed(node.table, from, regions)
      const { area, pinned, isColumn } = locate(node.text, region, from)
      const cells: Expression = {
        kind: 'cells',
        sheet: region.sheet === from.sheet ? undefined : region.sheet,
        text: rangeOf(area, pinned),
      }
      if (isColumn && region.subtotals.some((row) => row <= area.bottom)) summed.add(cells)
      return cells
    }
    if (!('args' in node)) return node
    if (node.name === 'SUM' && node.args.some((arg) => summed.has(arg)))
      throw new FormulaFault('would count a subtotal twice: name the rows, as in SUM([First row]:[Last row])')
    const [first, last] = node.args
    if (node.name !== ':' || first?.kind !== 'cells' || last?.kind !== 'cells') return node
    const text = `${first.text}:${last.text}`
    return { ...first, text: text.split(':').length > 2 ? rangeOf(areaOf(text), PINNED) : text }
  })
}

function regionNamed(name: string, from: Standpoint, regions: Region[]): Region {
  if (!name && from.region) return from.region
  // A table's own name comes before the name of the sheet that another stands on.
  const byOwnName = regions.filter(({ names }) => lettersOf(names[0] ?? '') === lettersOf(name))
  const named =
    byOwnName.length > 0
      ? byOwnName
      : regions.filter(({ names }) => names.some((one) => lettersOf(one) === lettersOf(name)))
  const near = named.filter(({ sheet }) => sheet === from.sheet)
  const [region, another] = near.length > 0 ? near : named
  if (another) throw new FormulaFault(`could mean several tables by ${name}: give one a {name=…}`)
  if (region && name) return region
  const known = listed(regions.map(({ names }) => (names[0] ?? '').replaceAll(/[^\p{L}\d]/gu, '')))
  throw new FormulaFault(`names no table${name && ` that exists (${name})`}: the tables are ${known}`)
}

function locate(
  field: string,
  region: Region,
  from: Standpoint,
): { area: Area; pinned: typeof PINNED; isColumn: boolean } {
  const { whole, body, headers, labels } = region
  const isNamed = (text: string): boolean => headers.has(keyOf(text)) || labels.has(keyOf(text))
  const mark = isNamed(field) ? '' : (/^[@^<]/.exec(field)?.[0] ?? '')
  const rest = field.slice(mark.length)
  const items = rest.includes('[') ? Array.from(rest.matchAll(/\[([^\]]*)\]/g), ([, item = '']) => item) : [rest]
  const special: Record<string, number[]> = {
    '': [],
    '#data': [],
    '#this row': [from.row],
    '#headers': [whole.top],
    '#totals': [whole.bottom],
    '#all': [whole.top, whole.bottom],
  }
  const rows = mark === '@' ? [from.row] : mark === '^' ? [from.row - 1] : []
  const columns: number[] = []
  let isLabelled = false
  for (const item of items) {
    const key = keyOf(item)
    if (Object.hasOwn(special, key)) {
      rows.push(...(special[key] ?? []))
      continue
    }
    // "Total" is often both a column and a row. Once a column is named, it is the row.
    const isRow =
      labels.has(key) &&
      (!headers.has(key) || mark === '<' || (columns.length > 0 && !rest.includes(']:[') && rows.length === 0))
    const index = (isRow ? labels : headers).get(key)
    if (index === undefined) {
      const cause = isNamed(item)
        ? 'has more than once'
        : `lacks (it has ${listed([...headers.keys(), ...labels.keys()])})`
      throw new FormulaFault(`names "${item}", which the table "${region.names[0]}" ${cause}`)
    }
    ;(isRow ? rows : columns).push(index)
    isLabelled ||= isRow
  }
  const isOwn = region === from.region
  const pinsColumns = columns.length > 0 && (!isOwn || !!from.isRule)
  if (columns.length === 0)
    columns.push(...(isLabelled ? [matchingColumn(region, from) - Number(mark === '<')] : [body.left, body.right]))
  const isColumn = rows.length === 0
  // In a total, the column is what stands above it.
  const isBelow = isOwn && !from.isRule && columns.includes(from.column) && from.row > body.top
  if (isColumn) rows.push(body.top, isBelow ? Math.min(body.bottom, from.row - 1) : body.bottom)
  const area = {
    top: Math.min(...rows),
    bottom: Math.max(...rows),
    left: Math.min(...columns),
    right: Math.max(...columns),
  }
  if (area.top < 0 || area.left < 0) throw new FormulaFault('points before the start of the sheet')
  const pinsRows = isColumn || (isLabelled && (!isOwn || !!from.isRule))
  return { area, isColumn, pinned: { rows: pinsRows, columns: pinsColumns || (isLabelled && !isOwn) } }
}

/** The column under the same header as the formula, or else the first after the labels. */
function matchingColumn(region: Region, from: Standpoint): number {
  if (region === from.region) return from.column
  const [header = ''] = [...(from.region?.headers ?? [])].find(([, column]) => column === from.column) ?? []
  const same = region.headers.get(header)
  return same !== undefined && same > region.body.left ? same : region.body.left + 1
}
