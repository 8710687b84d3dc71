import { areaOf, type Expression, isOneCell } from './syntax.ts'

export const words = (list: string): Set<string> => new Set(list.split(/\s+/))

/** Given a range, these give a result for each of its cells. */
const FOR_EACH = words(`ISNUMBER ISTEXT ISBLANK ISERROR ISERR ISNA ISEVEN ISODD NOT LEN LEFT RIGHT MID TRIM UPPER LOWER
  PROPER EXACT FIND SEARCH SUBSTITUTE TEXT VALUE ROUND ROUNDUP ROUNDDOWN TRUNC INT MOD ABS SIGN SQRT POWER EXP LN CEILING
  FLOOR DATE YEAR MONTH DAY WEEKDAY HOUR MINUTE`)
const PASS_ON = words('IF IFERROR IFNA')
const SPILLING = words('FILTER SORT SORTBY UNIQUE SEQUENCE TRANSPOSE TEXTSPLIT VSTACK HSTACK TOCOL TOROW FREQUENCY MAP')

/** Whether a function takes one value as this argument, and so is repeated for a range. */
export function takesOneValue(name: string, index: number): boolean {
  if (/^(?:(?:COUNT|SUM|AVERAGE)IF|LARGE|SMALL)$/.test(name)) return index === 1
  if (/^(?:SUM|AVERAGE|MAX|MIN)IFS$/.test(name)) return index > 0 && index % 2 === 0
  if (name === 'COUNTIFS') return index % 2 === 1
  return name === 'MATCH' ? index === 0 : FOR_EACH.has(name)
}

/** Whether it gives several values. Names must have been replaced by what they stand for. */
export function isArray(node: Expression): boolean {
  if (node.kind === 'cells') return !isOneCell(areaOf(node.text))
  if (node.kind === 'value') return node.text.startsWith('{')
  if (!('args' in node)) return false
  if (node.name === ':' || SPILLING.has(node.name)) return true
  const passesOn = node.kind === 'operation' || PASS_ON.has(node.name) || /^(?:ROW|COLUMN|)$/.test(node.name)
  return node.args.some((arg, index) => (passesOn || takesOneValue(node.name, index)) && isArray(arg))
}

/** Whether it calculates with whole ranges, which spreadsheet programs do only in a cell that is marked for it. */
export function worksOnArrays(node: Expression): boolean {
  if (!('args' in node)) return false
  return (node.name !== ':' && node.name !== '' && isArray(node)) || node.args.some(worksOnArrays)
}
