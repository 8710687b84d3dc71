import { clip, count } from '../../../contract/format.ts'
import { recentFunctions } from '../../formulas/check.ts'
import { isError } from '../../formulas/results.ts'
import { addressOf, areaOf, everyNode, isOneCell, rangeOf } from '../../formulas/syntax.ts'
import { writeRow } from '../../tables/cells.ts'
import { looksLikeSettings } from './draft/settings.ts'
import { shownAs } from './formats.ts'
import type { Grids } from './grids.ts'
import { cellsOf, type Piece, type Sheet, type SheetCell } from './types.ts'

const LISTED = 8
const [FIRST_ROWS, LAST_ROWS] = [3, 3]
const WHOLE_TABLE = 25
const LONGEST = 8000
const FORMULA_LIKE = /^`?=\s*[\w$([@"'-]/

/** One sentence for a kind of finding, with its first cases. */
export function listed(lead: string, cases: string[], most = LISTED): string[] {
  const more = cases.length > most ? `; and ${cases.length - most} more` : ''
  return cases.length > 0 ? [`${lead}: ${cases.slice(0, most).join('; ')}${more}.`] : []
}

/** What the author should mend. */
export function findingsIn(sheets: Sheet[], grids: Grids): { errors: string[]; doubts: string[] } {
  const [errors, texts, braces, strays] = [[], [], [], []] as [string[], string[], string[], string[]]
  const recent = new Set<string>()
  for (const sheet of sheets) {
    const [failed, seen] = [new Set<unknown>(), new Set<unknown>()]
    for (const cell of cellsOf(sheet)) {
      const { source, value, expression } = cell
      const address = (): string => `${sheet.name}!${addressOf(cell)}`
      if (!source && typeof value === 'string' && FORMULA_LIKE.test(value))
        texts.push(`${address()} ${clip(value, 60)}`)
      else if (!source && typeof value === 'string' && value.endsWith('}') && looksLikeSettings(value))
        braces.push(`${address()} ${clip(value, 60)}`)
      if (!source || !expression) continue
      if (isError(value) && !failed.has(source)) errors.push(`${address()} =${clip(source.text, 80)} gives ${value}`)
      if (isError(value)) failed.add(source)
      if (seen.has(source)) continue
      seen.add(source)
      for (const name of recentFunctions(expression)) recent.add(name)
      for (const stray of strayReferences(cell, sheet.name, grids)) strays.push(`${address()} reads ${stray}`)
    }
  }
  return {
    errors: listed('These formulas give errors', errors),
    doubts: [
      ...listed(
        'These cells look like formulas but were stored as text. A live formula is a code span alone in its cell, as in `=B2*C2`',
        texts,
      ),
      ...listed('These braces were not understood as settings, and show as text', braces),
      ...listed('These references may be miscounted', strays),
      ...listed(
        'Only recent versions of Excel and LibreOffice have these functions, so prefer INDEX, MATCH and helper cells',
        [...recent],
      ),
    ],
  }
}

/** References to a place where no table is, and ranges that take in a header and miss the last row. */
function strayReferences({ expression, table, row }: SheetCell, sheet: string, grids: Grids): string[] {
  return (expression ? everyNode(expression) : []).flatMap((node) => {
    if (node.kind !== 'cells' || !grids.has(node.sheet ?? sheet)) return []
    const area = areaOf(node.text)
    const corner = grids.within(node.sheet ?? sheet, {
      ...area,
      bottom: Math.min(area.bottom, area.top + 30),
      right: Math.min(area.right, area.left + 30),
    })
    const first = corner.find((cell) => cell.table ?? cell.source)
    if (!first) return `${node.text}, where no table is`
    const isRunning = first.table === table && row - area.bottom <= 1
    const isShifted =
      !isOneCell(area) &&
      first.role === 'header' &&
      area.bottom > first.row &&
      area.bottom < (first.table?.body.bottom ?? 0)
    return isShifted && !isRunning && first.table
      ? `${node.text}, but that table's rows are ${rangeOf(first.table.body)}`
      : []
  })
}

/** Where each block landed, and what its formulas give. */
export function resultsOf(sheets: Sheet[]): string {
  const lines = sheets.flatMap(({ name, pieces }) => [`Sheet ${name}`, ...pieces.flatMap(describe)])
  return clip(lines.join('\n'), LONGEST)
}

function describe(piece: Piece): string[] {
  const shown = ({ value, format }: SheetCell): string => clip(shownAs(value, format), 80)
  const range = rangeOf(piece.area)
  if (piece.kind === 'charts') return [`${count(piece.charts.length, 'chart')} at ${range}`]
  if (piece.kind === 'text') return piece.cell.source ? [`${addressOf(piece.cell)}: ${piece.cell.value}`] : []
  if (piece.kind === 'figures')
    return [`Key figures at ${range}: ${piece.cards.map((card) => card.map(shown).join(' ').trim()).join('; ')}`]
  const { names, rows } = piece.table
  const calculated = rows.filter((cells) => cells.some(({ source, value }) => source && value !== ''))
  const lines = (some: SheetCell[][]): string[] =>
    some.map((cells) => writeRow((cells[0]?.row ?? 0) + 1, cells.map(shown)))
  const results =
    calculated.length > WHOLE_TABLE
      ? [...lines(calculated.slice(0, FIRST_ROWS)), '…', ...lines(calculated.slice(-LAST_ROWS))]
      : lines(calculated)
  return [`Table${names[0] ? ` "${names[0]}"` : ''} at ${range}`, ...results]
}
