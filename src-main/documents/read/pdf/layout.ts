// Puts a page's stretches of text into lines and tables. A cell that wraps becomes one text again, and cells stay
// below each other, or nothing would show which cell of a row is empty.
import type { Box, Stretch } from './lines.ts'

/** A cell is its lines from top to bottom. */
type Cell = [Stretch, ...Stretch[]]
type Row = Cell[]
type Extent = Pick<Box, 'left' | 'right'>

/** In font sizes, from baseline to baseline. */
const WRAP_STEP = 1.65
const ROW_STEP = 3.5
/** Lines longer than this, in stacks taller than that, are the columns of an article. */
const PROSE_CHARS = 25
const PROSE_LINES = 6
/** A lone line in type this much larger than a table's ends that table. */
const HEADING_SIZE = 1.15
const WIDEST_PADDING = 60

const overlap = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left)
const isFigure = ({ text }: Stretch): boolean => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text)
const lastOf = (cell: Cell): Stretch => cell.at(-1) ?? cell[0]
const bottomOf = (row: Row): number => Math.max(...row.map((cell) => lastOf(cell).y))
const topOf = (row: Row): number => Math.min(...row.map(([first]) => first.y))
const touches = (cell: Cell, other: Extent): boolean => cell.some((line) => overlap(line, other) > 0)
const isLong = ({ text }: Stretch): boolean => text.length > PROSE_CHARS

export function layOut(stretches: Stretch[], rules: Box[]): string {
  const isRuledOff = (upper: Stretch, lower: Stretch): boolean =>
    rules.some(
      // An underline lies just below its words, and is no wider than they are.
      (rule) =>
        rule.top > upper.y &&
        rule.bottom < lower.y &&
        overlap(rule, lower) > 0 &&
        rule.right - rule.left > upper.right - upper.left + 2,
    )
  const wraps = (upper: Stretch, lower: Stretch): boolean =>
    lower.y > upper.y &&
    lower.y - upper.y < WRAP_STEP * lower.size &&
    overlap(upper, lower) > 0 &&
    !(isFigure(upper) && isFigure(lower)) &&
    !(/\d$/.test(upper.text) && /^\d/.test(lower.text)) &&
    !/^[☐☑☒]/.test(lower.text) &&
    !isRuledOff(upper, lower)
  // A table can also be drawn column by column, so that each seems to be one tall cell.
  const isColumn = (cell: Cell): boolean => cell.some((line, at) => at > 0 && !wraps(cell[at - 1] ?? line, line))
  const rows = rowsOf(stretches, wraps).flatMap((row) => (row.some(isColumn) ? byBaseline(row.flat()) : [row]))
  return blocksOf(rows).map(writeBlock).join('\n')
}

/** One row for each baseline, from the top. */
export function byBaseline(stretches: Stretch[]): Row[] {
  const rows: Row[] = []
  for (const stretch of stretches.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1)
    if (row && stretch.y - topOf(row) < stretch.size / 2) row.push([stretch])
    else rows.push([[stretch]])
  }
  return rows
}

/** Programs draw a table cell by cell, so a row shows as a step back up and to the side. */
function rowsOf(stretches: Stretch[], wraps: (upper: Stretch, lower: Stretch) => boolean): Row[] {
  const rows: Row[] = []
  for (const next of stretches) {
    const row = rows.at(-1) ?? []
    const touched = row.filter((cell) => touches(cell, next))
    const cell = row.at(-1)
    const isWithin = next.y < bottomOf(row) + next.size / 2
    if (cell && row.length > 1 && touched.length === 1 && touched[0] === cell) {
      const last = lastOf(cell)
      if ((isWithin && next.y > last.y) || wraps(last, next)) cell.push(next)
      else rows.push([[next]])
    } else if (!cell || touched.length > 0 || !isWithin) rows.push([[next]])
    else if (row.length > 1) {
      if (next.y > topOf(row) - ROW_STEP * next.size) row.push([next])
      else rows.push([[next]])
    } else {
      const first = firstCell(rows, next, wraps)
      if (first) rows.splice(-first.length, first.length, [first, [next]])
      else rows.push([[next]])
    }
  }
  return rows
}

/** The last lone lines, if they are a cell beside which `next` starts another. */
function firstCell(rows: Row[], next: Stretch, wraps: (upper: Stretch, lower: Stretch) => boolean): Cell | undefined {
  const lone = (back: number): Stretch | undefined =>
    rows.at(-back)?.length === 1 ? rows.at(-back)?.[0]?.[0] : undefined
  const bottom = lone(1)
  if (!bottom) return undefined
  const cell: Cell = [bottom]
  for (let above = lone(2); above && above.y < cell[0].y && overlap(above, next) <= 0; above = lone(cell.length + 1)) {
    const isBeside = above.y > next.y - next.size / 3
    // A short cell may be centred on a tall one.
    const isCentred = next.y - above.y < bottom.y - next.y + next.size / 3 && wraps(above, cell[0])
    // Or it stands at the foot of one, whose lines then continue each other in small letters.
    const isContinued = /^\p{Ll}/u.test(cell[0].text) && wraps(above, cell[0]) && bottom.y - next.y < next.size / 3
    if (!isBeside && !isCentred && !isContinued) break
    cell.unshift(above)
  }
  const isProse =
    cell.length > PROSE_LINES && cell.filter(isLong).length > cell.length / 2 && /\p{L}.* .* /u.test(next.text)
  return isProse || cell[0].y - next.y > ROW_STEP * next.size ? undefined : cell
}

/** Each block is a table or a single line. A lone cell between the rows of a table belongs to it. */
function blocksOf(rows: Row[]): Row[][] {
  const blocks: Row[][] = []
  for (const [at, row] of rows.entries()) {
    const block = blocks.at(-1) ?? []
    const full = block.findLast(({ length }) => length > 1)
    const first = row[0]?.[0]
    const step = topOf(row) - bottomOf(block.at(-1) ?? [])
    const isNear = full && first && step > 0 && step < ROW_STEP * first.size
    const under = (first && full?.filter((cell) => touches(cell, first))) ?? []
    const isIndented = first && full?.some((cell) => lastOf(cell).right < first.left) && !isLong(first)
    const isCell = under.length <= 1 && (isIndented || rows.slice(at + 1, at + 4).some(({ length }) => length > 1))
    const isHeading = first && full?.flat().every(({ size }) => first.size > HEADING_SIZE * size)
    if (isNear && (row.length > 1 || (isCell && !isHeading))) block.push(row)
    else blocks.push([row])
  }
  return blocks
}

function writeBlock(rows: Row[]): string {
  const grid = gridOf(rows)
  const lines = rows.flat(2)
  const isRightToLeft =
    lines.some((line) => line.isRightToLeft) &&
    lines.filter((line) => line.isRightToLeft).length * 2 >= lines.filter((line) => !isFigure(line)).length
  if (isRightToLeft) for (const cells of grid) cells.reverse()
  const widths = (grid[0] ?? []).map((_, at) =>
    Math.min(Math.max(...grid.map((cells) => cells[at]?.length ?? 0)), WIDEST_PADDING),
  )
  // Bars are for where spaces alone would leave a doubt.
  const gap = isRightToLeft || grid.some((cells) => cells.includes('')) ? ' | ' : '  '
  return grid
    .map((cells) =>
      cells
        .map((text, at) => text.padEnd(widths[at] ?? 0))
        .join(gap)
        .trimEnd(),
    )
    .join('\n')
}

/** The fullest rows mark the columns out, and each cell of another row goes to the column that it overlaps most. */
function gridOf(rows: Row[]): string[][] {
  const columns: (Extent & { texts: Map<Row, string> })[] = []
  for (const row of rows.toSorted((a, b) => b.length - a.length)) {
    const cells = row
      .map((cell) => ({
        left: Math.min(...cell.map(({ left }) => left)),
        right: Math.max(...cell.map(({ right }) => right)),
        text: cell.map(({ text }) => text).join(' '),
      }))
      .sort((a, b) => a.left - b.left)
    const isFull = cells.length === columns.length
    for (const [at, { text, ...cell }] of cells.entries()) {
      const under = columns.filter((column) => !column.texts.has(row) && overlap(column, cell) > 0)
      const column = isFull ? columns[at] : under.toSorted((a, b) => overlap(b, cell) - overlap(a, cell))[0]
      if (!column) columns.push({ ...cell, texts: new Map([[row, text]]) })
      else if (under.length <= 1)
        [column.left, column.right] = [Math.min(column.left, cell.left), Math.max(column.right, cell.right)]
      column?.texts.set(row, text)
    }
    columns.sort((a, b) => a.left - b.left)
  }
  return rows.map((row) => columns.map(({ texts }) => texts.get(row) ?? ''))
}
