// The engine differs from Excel in ways that give a wrong figure and no error. Each formula is rewritten into one that
// the engine calculates as Excel would calculate the original. The writer's tests have LibreOffice confirm them.
import { isArray, takesOneValue } from './arrays.ts'
import { areaOf, constant, type Expression, printFormula } from './syntax.ts'

/** The engine gives a number only as text, so this format makes it give every digit. */
export const ALL_DIGITS = '0.00000000000000E+00'
/** Each one triples the formula. */
const MOST_EXCLUSIONS = 4

export function forEngine(node: Expression): string {
  if (!('args' in node)) return printFormula(node)
  const args = node.args.map(forEngine)
  const [first = '', second] = args
  if (node.kind === 'operation') {
    // The engine drops both signs of `--`, which is how a truth value is made a number.
    if (second === undefined) return node.name === '-' ? `(-1*${first})` : node.name === '%' ? `${first}%` : first
    return (node.name === '&' ? node.args.map((arg, at) => asText(arg, args[at] ?? '')) : args).join(node.name)
  }
  // Most of the engine's functions look only at the first cell of a range that stands for one value.
  const repeated = node.args.flatMap((arg, at) => (takesOneValue(node.name, at) && isArray(arg) ? at : []))
  if (repeated.length === 0) return call(node.name, node.args, args)
  const each = args.map((arg, at) => (repeated.includes(at) ? `each_${at}` : arg))
  const body = call(node.name, node.args, each)
  return `MAP(${repeated.map((at) => args[at]).join()},LAMBDA(${repeated.map((at) => each[at]).join()},${body}))`
}

/** Excel writes 15 digits of a number into a text, and the engine 17. */
function asText(node: Expression, written: string): string {
  if (node.kind === 'value' || isArray(node) || (node.kind === 'operation' && node.name === '&')) return written
  return ifNumber(written, `VALUE(TEXT(it_,"${ALL_DIGITS}"))`)
}

const ifNumber = (value: string, result: string): string => `LET(it_,${value},IF(ISNUMBER(it_),${result},it_))`

function call(name: string, nodes: Expression[], args: string[]): string {
  const [first = '', second] = args
  const [range = constant('')] = nodes
  // 1.005 is stored as a little less, and must still round up.
  if (/^(?:ROUND(?:UP|DOWN)?|TRUNC)$/.test(name) && second && args.length === 2)
    return `(${name}((${first})*10^(${second}),0)/10^(${second}))`
  if (name === 'TEXT' && args.length === 2)
    return `TEXT(${ifNumber(first, 'it_*(1+1E-14)')},${withEscapedSigns(second)})`
  // An empty cell is a day in January 1900.
  if (/^(?:YEAR|MONTH|DAY|WEEKDAY)$/.test(name) && first)
    return `${name}(${[`LET(it_,${first},IF(it_=0,7,it_))`, ...args.slice(1)].join()})`
  // These give a reference, and one to another sheet fails where a value is wanted.
  if (name === 'CHOOSE')
    return `CHOOSE(${args.map((arg, at) => (nodes[at]?.kind === 'cells' && !isArray(nodes[at]) ? `IF(TRUE,${arg})` : arg)).join()})`
  if (name === 'OFFSET' && (args.length === 3 ? !isArray(range) : args.slice(3).join() === '1,1'))
    return `INDEX(OFFSET(${args.join()}),1,1)`
  if (name === 'ROW' && isArray(range)) return `SEQUENCE(ROWS(${first}),1,ROW(${first}))`
  if (name === 'COLUMN' && isArray(range)) return `SEQUENCE(1,COLUMNS(${first}),COLUMN(${first}))`
  if (name === 'INDEX' && args.length === 2 && isOneRow(range)) return `INDEX(${first},1,${second})`
  return /^(?:COUNT|SUM)IFS?$/.test(name) ? withExclusions(name, args) : `${name}(${args.join()})`
}

/** Excel prints a sign such as £, ° or the k of thousands in a format as it stands. The engine wants each escaped. */
function withEscapedSigns(format = ''): string {
  const [, code] = /^"((?:[^"]|"")*)"$/.exec(format) ?? []
  const escaped = code?.replaceAll(/""[^"]*""|\[[^\]]*\]|[\\_*].|(\P{ASCII}|[kKxX])/gu, (all, sign) =>
    sign ? `\\${sign}` : all,
  )
  return escaped === undefined ? format : `"${escaped}"`
}

function isOneRow(node: Expression): boolean {
  if (node.kind === 'value') return !node.text.includes(';')
  return node.kind === 'cells' && areaOf(node.text).top === areaOf(node.text).bottom
}

/** For the engine, a number or an empty cell does not meet "<>Done". So this takes all cells, less those that are "Done". */
function withExclusions(name: string, args: string[], left = MOST_EXCLUSIONS): string {
  const at = args.findIndex((arg, index) => takesOneValue(name, index) && /^"<>(?:[^"]|"&)/.test(arg))
  if (at === -1 || left === 0) return `${name}(${args.join()})`
  const [filled, empty, excluded] = ['"<>"', '""', (args[at] ?? '').replace('<>', '=')].map((criterion) =>
    withExclusions(name, args.with(at, criterion), left - 1),
  )
  return `(${filled}+${empty}-${excluded})`
}
