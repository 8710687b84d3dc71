import { clip, count, oneLine } from '../../contract/format.ts'
import type { Formula } from '../formulas/calculate.ts'
import { columnIndex, columnLetters } from '../tables/cells.ts'

const FORMULAS_LISTED = 100
/** Text in quotes, which stays as it is, or a reference to a cell. */
const REFERENCE = /"[^"]*"|'[^']*'|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])/g
const COLUMN_SUM = /^\+?(?:SUM\(|SUBTOTAL\((?:9|109),\s*)(?:\$?([A-Z]+)\$?(\d+):\$?\1\$?(\d+)|\w*\[[^\]]+\])\)$/i

/** A formula that was filled down or across is stored once, in its first cell. */
export function filledTo(first: Formula, row: number, column: number): string {
  return first.formula.replaceAll(
    REFERENCE,
    (whole, fixedColumn, letters: string | undefined, fixedRow, number: string) => {
      if (!letters) return whole
      const across = columnLetters(columnIndex(letters) + (fixedColumn ? 0 : column - first.column))
      return `${fixedColumn}${across}${fixedRow}${Number(number) + (fixedRow ? 0 : row - first.row)}`
    },
  )
}

/** Whether it adds up the cells above it. */
export function isTotal({ row, column, formula }: Formula): boolean {
  const [found, letters, , last] = COLUMN_SUM.exec(formula) ?? []
  if (!letters) return found !== undefined && /^SUBTOTAL/i.test(formula)
  return columnIndex(letters) === column && Number(last) <= row
}

/** A formula that is filled down is given once, with its range. */
export function listFormulas(formulas: Formula[]): string[] {
  const runs: { first: Formula; last: number }[] = []
  const latest = new Map<number, (typeof runs)[number]>()
  for (const one of formulas) {
    const run = latest.get(one.column)
    if (run?.last === one.row - 1 && filledTo(run.first, one.row, one.column) === one.formula) run.last++
    else latest.set(one.column, (runs[runs.length] = { first: one, last: one.row }))
  }
  const lines = runs.slice(0, FORMULAS_LISTED).map(({ first: { row, column, formula }, last }) => {
    const letters = columnLetters(column)
    return `Formula in ${letters}${row + 1}${last > row ? `, filled down to ${letters}${last + 1}` : ''}: =${clip(oneLine(formula), 300)}`
  })
  return runs.length > FORMULAS_LISTED ? [...lines, `(${count(runs.length - FORMULAS_LISTED, 'more formula')})`] : lines
}
