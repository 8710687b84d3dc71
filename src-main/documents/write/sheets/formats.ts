// The number format of a formula that was given none.
import { words } from '../../formulas/arrays.ts'
import { type Names, withoutNames } from '../../formulas/calculate.ts'
import { addressOf, areaOf, type Expression } from '../../formulas/syntax.ts'
import { readFormat } from '../../read/number-formats.ts'
import type { Cell } from '../../types.ts'
import type { CellReader } from './charts.ts'
import { isDateFormat, isPercentFormat } from './draft/values.ts'
import { cellsOf, type Sheet, type SheetCell } from './types.ts'

type Format = string | undefined

const [PERCENT, DATE] = ['0.0%', 'd mmm yyyy']
/** The result is of the same kind as the first argument that has a format. */
const LIKE_ANY = words(' SUM AVERAGE MEDIAN MIN MAX ABS IFERROR IFNA SUBTOTAL')
const LIKE_FIRST = words(
  'ROUND ROUNDUP ROUNDDOWN MROUND CEILING FLOOR INT SUMIFS AVERAGEIFS MAXIFS MINIFS INDEX LARGE SMALL',
)
const isMoney = (format: Format): boolean => /\p{Sc}|"[A-Z]{3} ?"/u.test(format ?? '')

/** An amount times a rate is an amount, and one amount over another is a share. */
function formatOf(node: Expression, ofCells: (node: Expression & { kind: 'cells' }) => Format): Format {
  if (node.kind === 'cells') return ofCells(node)
  if (!('args' in node)) return undefined
  const formats = node.args.map((arg) => formatOf(arg, ofCells))
  const [first, second] = formats
  const { name } = node
  if (name === '+' || name === '-')
    return name === '-' && isDateFormat(first) && isDateFormat(second)
      ? undefined
      : isMoney(first) && isMoney(second) && second?.includes('.0')
        ? second
        : (first ?? second)
  if (name === '/')
    return isMoney(second)
      ? isMoney(first)
        ? PERCENT
        : undefined
      : isMoney(first) || (isPercentFormat(first) && !second)
        ? first
        : undefined
  if (/^(?:\*|SUMPRODUCT|I?PMT|PPMT|PV|FV|X?NPV|CUMIPMT|CUMPRINC)$/.test(name)) return formats.find(isMoney)
  if (/^(?:DATE|TODAY|EDATE|EOMONTH|WORKDAY)$/.test(name)) return isDateFormat(first) ? first : DATE
  if (/^(?:X?IRR|RATE|EFFECT)$/.test(name)) return PERCENT
  if (/^(?:IF|CHOOSE)$/.test(name)) return formats.slice(1).find(Boolean)
  if (/^(?:SUMIF|AVERAGEIF|XLOOKUP)$/.test(name)) return formats[2] ?? (formats.length < 3 ? first : undefined)
  if (name === 'VLOOKUP') return formatOfLookup(node.args, ofCells)
  return LIKE_FIRST.has(name) ? first : LIKE_ANY.has(name) ? formats.find(Boolean) : undefined
}

function formatOfLookup([, range, index]: Expression[], ofCells: Parameters<typeof formatOf>[1]): Format {
  if (range?.kind !== 'cells' || index?.kind !== 'value' || !(Number(index.text) > 0)) return undefined
  const { top, left } = areaOf(range.text)
  return ofCells({ ...range, text: addressOf({ row: top, column: left + Number(index.text) - 1 }) })
}

/** The results must be known. `read` also reaches the sheets that the workbook had before. */
export function inferFormats(sheets: Sheet[], read: CellReader, names: Names): void {
  const open = sheets.flatMap((sheet) =>
    [
      ...Map.groupBy(
        cellsOf(sheet).filter(({ expression, format }) => expression && !format),
        ({ source }) => source,
      ).values(),
    ].map((cells) => ({ sheet, cells })),
  )
  // A summary stands before the formulas that it sums up, so it learns their formats in a later round.
  for (let round = 0; round < 4; round++) {
    for (const { sheet, cells } of open) {
      const [first] = cells
      if (!first?.expression || first.format) continue
      const format = formatOf(withoutNames(first.expression, names), (node) => {
        const { top, left, bottom } = areaOf(node.text)
        const near = read(node.sheet ?? sheet.name, {
          top,
          left,
          right: left,
          bottom: Math.min(bottom, top + 5),
        })
        return near.find((cell) => cell.format)?.format
      })
      for (const cell of cells) cell.format = format
    }
  }
  const plain = open.flatMap(({ cells }) => cells.filter(({ format }) => !format))
  for (const cells of Map.groupBy(plain, (cell) => cell.source).values()) {
    const format = plainFormat(cells)
    for (const cell of cells) cell.format = format
  }
}

function plainFormat(cells: SheetCell[]): Format {
  const numbers = cells.flatMap(({ value }) => (typeof value === 'number' ? Math.abs(value) : []))
  // Without a format a whole number stays readable when an input makes it a fraction, and a year stays a year.
  if (numbers.every(Number.isInteger)) return numbers.some((number) => number > 2200) ? '#,##0' : undefined
  return numbers.every((number) => number < 0.1) ? '0.0000' : '#,##0.00'
}

/** About what a spreadsheet program shows, but with dates in ISO. */
export function shownAs(value: Cell, format = ''): string {
  if (typeof value !== 'number') return typeof value === 'boolean' ? String(value).toUpperCase() : (value ?? '')
  if (!format) return String(Number(value.toPrecision(11)))
  const decimals = (/\.(0+)/.exec(format)?.[1]?.length ?? 0) + (isPercentFormat(format) ? 2 : 0)
  const [plain, shown] = readFormat(
    format,
    false,
  )(isDateFormat(format) ? value : Number(value.toFixed(Math.min(decimals, 20))))
  return shown ?? String(plain)
}
