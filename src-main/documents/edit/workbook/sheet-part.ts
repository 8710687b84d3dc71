import { decodeXML } from 'entities/decode'
import { addressOf, areaAt, areaOf, type Place, rangeOf } from '../../formulas/syntax.ts'
import { checkCells } from '../../limits.ts'
import { filledTo } from '../../read/xlsx-formulas.ts'
import { type Element, parseXml, textIn } from '../../read/xml.ts'
import type { Cell } from '../../types.ts'
import type { Xml } from '../../write/office/xml.ts'
import { attributeIn, elementPattern, inPrefixOf, withAttribute } from '../../write/sheets/file/patch.ts'

export interface StoredCell extends Place {
  value: Cell
  style?: number
  /** Also where the file holds it only in the first of the cells that share it. */
  formula?: string
  /** The attributes of the formula's element. */
  kind?: string
}

/** What to put in a cell. A formula that is left out stays as it is, and null removes it. */
export interface Change extends Place {
  style?: number
  formula?: Xml | null
  value?: [type: string | undefined, content: Xml]
}

const [ROWS, CELLS] = [elementPattern('row', 'g'), elementPattern('c', 'g')]
const [FORMULA, VALUE, INLINE, DATA] = ['f', 'v', 'is', 'sheetData'].map((name) => elementPattern(name)) as [
  RegExp,
  RegExp,
  RegExp,
  RegExp,
]

/** A reading aid above Japanese text is no part of it. */
export const stringIn = ({ children }: Element): string =>
  children.map((one) => (one.name === 'rPh' ? '' : textIn(one))).join('')

/** The rows of a sheet or the cells of a row, with their numbers. One without an address follows the one before. */
function numbered(
  source: string,
  pattern: RegExp,
): { index: number; markup: string; attributes: string; content: string }[] {
  let index = -1
  return Array.from(source.matchAll(pattern), ([markup, attributes = '', content = '']) => {
    const address = attributeIn(attributes, 'r')
    index = address ? areaOf(address)[pattern === ROWS ? 'top' : 'left'] : index + 1
    return { index, markup, attributes, content }
  })
}

/** By row and column, with holes. Unlike the reader, it keeps every value exactly as a formula would see it. */
export function readGrid(part: string, strings: string[]): StoredCell[][] {
  const grid: StoredCell[][] = []
  const shared = new Map<string | undefined, Place & { formula: string }>()
  let room = 0
  for (const { index: row, content: cells } of numbered(DATA.exec(part)?.[2] ?? '', ROWS)) {
    for (const { index: column, attributes, content } of numbered(cells, CELLS)) {
      const [type, style] = [attributeIn(attributes, 't') ?? 'n', attributeIn(attributes, 's')]
      const [stored, inline] = [VALUE.exec(content), INLINE.exec(content)?.[0]]
      const text = decodeXML(stored?.[2] ?? '')
      let value: Cell = text || (stored && type === 'str' ? '' : null)
      if (inline) value = stringIn(parseXml(inline))
      else if (text && type === 's') value = strings[Number(text)] ?? null
      else if (text && type === 'b') value = text === '1'
      else if (text && type === 'n') value = Number(text)
      const cell: StoredCell = { row, column, value, style: style ? Number(style) : undefined }
      const [element, kind = '', own = ''] = FORMULA.exec(content) ?? []
      if (element) {
        const first = shared.get(attributeIn(kind, 'si'))
        Object.assign(cell, { kind, formula: decodeXML(own) || (first ? filledTo(first, row, column) : '') })
        if (own && attributeIn(kind, 't') === 'shared')
          shared.set(attributeIn(kind, 'si'), { row, column, formula: decodeXML(own) })
      }
      ;(grid[row] ??= [])[column] = cell
    }
    checkCells((room += grid[row]?.length ?? 0))
  }
  return grid
}

/** Every row and cell that is not changed keeps its bytes. */
export function changeCells(part: string, changes: Change[]): string {
  const element = (name: string, attributes: string, content: string): string =>
    inPrefixOf(part, `<${name}${attributes}>`) + content + inPrefixOf(part, `</${name}>`)
  const inOrder = (items: Map<number, string>): string =>
    [...items]
      .sort(([a], [b]) => a - b)
      .map(([, markup]) => markup)
      .join('')

  function changedCell(change: Change, old = { attributes: '', content: '' }): string {
    const { style, formula, value } = change
    let attributes = withAttribute(old.attributes, 'r', addressOf(change))
    if (style !== undefined) attributes = withAttribute(attributes, 's', style)
    if (value) attributes = withAttribute(withAttribute(attributes, 't', value[0]), 'vm', undefined)
    if (formula !== undefined) attributes = withAttribute(attributes, 'cm', undefined)
    const written =
      formula === undefined ? (FORMULA.exec(old.content)?.[0] ?? '') : inPrefixOf(part, formula?.markup ?? '')
    return element(
      'c',
      attributes,
      written + (value ? inPrefixOf(part, value[1].markup) : old.content.replace(FORMULA, '')),
    )
  }

  const changed = part.replace(DATA, (_, attributes: string, content = '') => {
    const rows = new Map(numbered(content, ROWS).map((row) => [row.index, row]))
    const written = new Map([...rows].map(([index, { markup }]) => [index, markup]))
    for (const [index, inRow] of Map.groupBy(changes, ({ row }) => row)) {
      const cells = new Map(numbered(rows.get(index)?.content ?? '', CELLS).map((cell) => [cell.index, cell]))
      const all = new Map([...cells].map(([column, { markup }]) => [column, markup]))
      for (const change of inRow) all.set(change.column, changedCell(change, cells.get(change.column)))
      const own = withAttribute(withAttribute(rows.get(index)?.attributes ?? '', 'spans', undefined), 'r', index + 1)
      written.set(index, element('row', own, inOrder(all)))
    }
    return element('sheetData', attributes, inOrder(written))
  })
  return changed.replace(/(?<=<(?:\w+:)?dimension ref=")[^"]+/, (reference) => {
    const grown = changes.map(areaAt).reduce(
      (a, b) => ({
        top: Math.min(a.top, b.top),
        left: Math.min(a.left, b.left),
        bottom: Math.max(a.bottom, b.bottom),
        right: Math.max(a.right, b.right),
      }),
      areaOf(reference),
    )
    return rangeOf(grown)
  })
}
