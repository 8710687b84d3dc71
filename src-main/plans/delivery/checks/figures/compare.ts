import type { Figure } from './find-figures.ts'

/** Three months pass for 90 days, and with more slack for 12 weeks. */
const [CALENDAR_SLACK, WEEKS_SLACK] = [0.02, 0.09]
/** Amounts per week, month, quarter and day are restated per year, and back. */
const PERIODS = [12, 52, 4, 3, 365, 52 / 12]
/** With this many digits, a figure seldom equals an unrelated one by chance. */
export const TELLING_DIGITS = 3

const baseOf = ({ value, unit }: Figure): number => value * (unit?.factor ?? 1)
const isPercent = ({ unit }: Figure): boolean => unit?.kind === 'percent'
export const isSameKind = (a: Figure, b: Figure): boolean => a.unit?.kind === b.unit?.kind
const mayBeSameKind = (a: Figure, b: Figure): boolean => !a.unit || !b.unit || isSameKind(a, b)

/** Whether the figure is `exact`, rounded. "20%" is no rounding of 19%, but "about 20%" is. */
function roundsTo({ value, step, digits, isRough }: Figure, exact: number): boolean {
  const gap = Math.abs(value - exact)
  if (isRough) return gap <= Math.max(Math.min(step, value * 0.2), value * 0.01, Math.min(step, 1) / 2)
  const isCoarse = step > 1 && (digits === 1 || value < 1000)
  return gap <= (isCoarse ? Math.max(0.5, value * 0.01) : step / 2) * (1 + 1e-9)
}

/** One is a rise and the other a fall. */
export const isReversed = (a: Figure, b: Figure): boolean => !!a.trend && !!b.trend && a.trend !== b.trend

/** Whether a document's figure says what a source's does, allowing for rounding, units and decimal marks. */
export function agrees(figure: Figure, source: Figure): boolean {
  const [own, other] = [figure.unit, source.unit]
  if (isReversed(figure, source)) return false
  if (own && other) {
    if (own.kind !== other.kind || (own.currency && other.currency && own.currency !== other.currency)) return false
    const exact = baseOf(source) / own.factor
    if (own.kind === 'time' && own.factor !== other.factor && figure.step >= 1 && !figure.isRough)
      return (
        Math.abs(figure.value - exact) <=
        exact * ([own.factor, other.factor].includes(7) ? WEEKS_SLACK : CALENDAR_SLACK)
      )
    if (roundsTo(figure, exact)) return true
  } else {
    // A table states its unit once, above its figures: in thousands, in millions, or as shares of one.
    const shares = !other && (!own || isPercent(figure) || own.factor === 0.01) && source.value % 1 !== 0 ? [100] : []
    const thousands =
      !isPercent(figure) && (figure.digits > 1 || figure.value >= 1e6) ? [1e3, 1e6, 1e-3, 1e-6, 1e-9] : []
    if ([1, ...shares, ...thousands].some((scale) => roundsTo(figure, source.value * scale))) return true
  }
  return figure.value === source.otherValue || figure.otherValue === source.value
}

/** Away from a citation, "2,400" and a count such as "15" are no roundings, unless "about" or a scale says so. */
export function strictly(figure: Figure): Figure {
  if (figure.isRough || figure.isScaled || figure.step < 1) return figure
  return { ...figure, step: !figure.unit && figure.value < 100 ? 1e-6 : 1 }
}

/** The same among many figures that were not cited for it, where a loose likeness would be chance. */
export function isAmong(figure: Figure, sources: Figure[]): boolean {
  const isTelling = figure.digits >= TELLING_DIGITS
  return sources.some((source) => {
    const isAlike = isSameKind(figure, source) && (figure.unit !== undefined || figure.value === source.value)
    return (
      (isTelling || isAlike || (figure.value >= (figure.unit ? 1000 : 100) && figure.value === source.value)) &&
      agrees(strictly(figure), source)
    )
  })
}

/** Whether a figure is a rounding of a bare number that a calculation printed. A share may be printed as a fraction. */
export function isPrinted(figure: Figure, printed: Figure[]): boolean {
  if (figure.digits < 2) return false
  return printed.some(
    ({ value, step }) =>
      roundsTo(strictly(figure), value) || (isPercent(figure) && step < 0.1 && roundsTo(figure, value * 100)),
  )
}

/** Whether a figure could be a wrong copy of the source's: of its kind, and near it or off by a power of ten. */
export function resembles(figure: Figure, source: Figure, within: number): boolean {
  if (source.unit && !isSameKind(figure, source)) return false
  if (source.unit && (isPercent(figure) || figure.unit?.kind === 'time')) return true
  const ratio = Math.abs(Math.log10(source.unit ? baseOf(figure) / baseOf(source) : figure.value / source.value))
  return ratio <= Math.log10(within) || Math.abs(ratio - Math.round(ratio)) < 1e-6
}

/** Whether a figure is the source's with one digit wrong, added or left out, or with two swapped. */
export function isSlipOf(figure: Figure, source: Figure): boolean {
  const [a = '', b = ''] = [figure, source].map(({ text }) => text.replaceAll(/\D/g, ''))
  const isComparable = source.unit ? isSameKind(figure, source) : Math.max(a.length, b.length) >= TELLING_DIGITS
  if (!isComparable || !a || !b || a === b) return false
  const at = [...a.split(''), ''].findIndex((digit, index) => digit !== b[index])
  const [x, y] = [a.slice(at), b.slice(at)]
  return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || `${x[1]}${x[0]}${x.slice(2)}` === y
}

/** Whether one step of everyday arithmetic leads to the figure, from one of `some` and one of `others`. */
export function follows(figure: Figure, some: Figure[], others: Figure[]): boolean {
  // Accounts give their figures in thousands or millions.
  const scales =
    figure.value >= 1e6 && some.some(({ unit }) => !unit) ? [1, 1e3, 1e6] : [1 / (figure.unit?.factor ?? 1)]
  const fits = (results: number[]): boolean =>
    results.some((result) => scales.some((scale) => roundsTo(figure, Math.abs(result) * scale)))
  return some.some(
    (a) =>
      (isPercent(figure) && isPercent(a) && fits([100 - baseOf(a)])) ||
      others.some((b) => a !== b && (fits(fromTwo(figure, a, b)) || fits(fromTwo(figure, b, a)))),
  )
}

/** Whether the figure is one of these amounts of money for another period, such as a monthly fee for a year. */
export function isPerPeriod(figure: Figure, amounts: Figure[]): boolean {
  return amounts
    .filter((amount) => amount.unit?.kind === 'money' && isSameKind(figure, amount))
    .some(({ value }) => PERIODS.some((period) => roundsTo(figure, value * period) || roundsTo(figure, value / period)))
}

/** Only operations that make sense for these units, since each further one lets wrong figures through by chance. */
function fromTwo(figure: Figure, a: Figure, b: Figure): number[] {
  const [x, y] = [baseOf(a), baseOf(b)]
  if (isPercent(figure)) {
    if (isPercent(a) && isPercent(b)) return [x + y, x - y]
    return mayBeSameKind(a, b) && !isPercent(a) && !isPercent(b) ? [(x / y) * 100, (x / y - 1) * 100] : []
  }
  if (isPercent(a)) return isPercent(b) && !figure.unit ? [x - y] : []
  if (a.unit && isSameKind(a, b) && !isSameKind(figure, a)) return figure.unit ? [] : [x / y]
  if (!mayBeSameKind(figure, a)) return []
  if (isPercent(b)) return [(x * y) / 100, x * (1 + y / 100), x * (1 - y / 100)]
  const sums = mayBeSameKind(a, b) ? [x + y, x - y] : []
  return a.unit && isSameKind(a, b) ? sums : [...sums, x * b.value, x / b.value]
}
