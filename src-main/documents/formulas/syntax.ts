import { columnIndex, columnLetters } from '../tables/cells.ts'

const MOST_ROWS = 1_048_576
const MOST_COLUMNS = 16_384

/** Rows and columns are counted from 0. */
export interface Place {
  row: number
  column: number
}

/** Both ends belong to it. */
export interface Area {
  top: number
  left: number
  bottom: number
  right: number
}

export type Expression =
  /** A number, text, truth value, error or list of them, as written. An argument that is left out is empty. */
  | { kind: 'value'; text: string }
  | { kind: 'cells'; sheet?: string; text: string }
  | { kind: 'name'; text: string }
  /** A reference by a table's headers, such as `Costs[Amount]`. `text` is what stands inside the brackets. */
  | { kind: 'field'; table: string; text: string }
  /** Brackets alone are a call without a name. */
  | { kind: 'call'; name: string; args: Expression[] }
  | { kind: 'operation'; name: string; args: Expression[] }

/** The message ends a sentence that starts with the formula. */
export class FormulaFault extends Error {}

const LONGEST = 8192
const DEEPEST = 64
const OPERATORS = [['=', '<>', '<', '>', '<=', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']]
const TEXT = String.raw`"(?:[^"]|"")*"`
const WORD = String.raw`[\p{L}_\\][\p{L}\p{M}\d_.]*`
const CELL = String.raw`\$?[a-z]{1,3}\$?\d+`
const CONSTANT = String.raw`${TEXT}|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|#(?:N/A|[A-Z/0]+[!?])|(?:TRUE|FALSE)(?![\w.(])`
const TOKEN = new RegExp(
  String.raw`\s*(?:${[
    String.raw`(?:(?<sheet>'(?:[^']|'')+'|[\p{L}\p{M}\d_.]+)!)?(?<cells>${CELL}(?::${CELL})?|\$?[a-z]{1,3}:\$?[a-z]{1,3}|\$?\d+:\$?\d+)(?![\p{L}\d_.(![])`,
    String.raw`(?<table>${WORD})?\[(?<field>(?:[^[\]]|\[[^[\]]*\])*)\]`,
    String.raw`(?<value>${CONSTANT}|\{\s*-?(?:${CONSTANT})(?:\s*[,;]\s*-?(?:${CONSTANT}))*\s*\})`,
    String.raw`(?<call>${WORD})?\(`,
    String.raw`(?<name>${WORD})`,
    String.raw`(?<sign><>|<=|>=|\S)`,
  ].join('|')})`,
  'giuy',
)

/** Reads a formula as Excel stores it: in English, and without its `=`. */
export function parseFormula(formula: string): Expression {
  if (formula.length > LONGEST) throw new FormulaFault(`is longer than the ${LONGEST} characters that Excel takes`)
  const tokens = Array.from(formula.matchAll(TOKEN))
  let next = 0
  const take = (...signs: string[]): string | undefined => {
    const sign = tokens[next]?.groups?.sign
    if (sign === undefined || !signs.includes(sign)) return undefined
    next++
    return sign
  }
  const unexpected = (): FormulaFault => {
    const token = tokens[next]
    if (!token) return new FormulaFault('ends too early: a bracket or a value is missing')
    const hint = token.groups?.sign === ';' ? ': part arguments with commas' : ''
    return new FormulaFault(`is not understood from "${formula.slice(token.index).trim().slice(0, 20)}"${hint}`)
  }

  function operation(level: number, depth: number): Expression {
    const signs = OPERATORS[level]
    if (!signs) return signed(depth)
    let left = operation(level + 1, depth)
    for (let name = take(...signs); name; name = take(...signs))
      left = { kind: 'operation', name, args: [left, operation(level + 1, depth)] }
    return left
  }

  function signed(depth: number): Expression {
    if (depth > DEEPEST) throw new FormulaFault(`is nested more than ${DEEPEST} deep`)
    const name = take('-', '+')
    if (name) return { kind: 'operation', name, args: [signed(depth + 1)] }
    let found = operand(depth)
    while (take(':')) found = { kind: 'operation', name: ':', args: [found, operand(depth)] }
    return take('%') ? { kind: 'operation', name: '%', args: [found] } : found
  }

  function operand(depth: number): Expression {
    const { sheet, cells, table = '', field, value, call = '', name, sign } = tokens[next]?.groups ?? { sign: '' }
    if (sign !== undefined) throw unexpected()
    next++
    if (cells && (sheet || isOnSheet(areaOf(cells))))
      return { kind: 'cells', sheet: sheet?.replace(/^'(.*)'$/, '$1').replaceAll("''", "'"), text: cells.toUpperCase() }
    if (field !== undefined) return { kind: 'field', table, text: field }
    if (value) return { kind: 'value', text: /^["{]/.test(value) ? value : value.toUpperCase() }
    if (name ?? cells) return { kind: 'name', text: (name ?? cells ?? '').replace(/^_xlpm\./, '') }
    const args: Expression[] = []
    if (!call) args.push(operation(0, depth + 1))
    else if (tokens[next]?.groups?.sign !== ')') {
      do args.push(/^[,)]$/.test(tokens[next]?.groups?.sign ?? '') ? constant('') : operation(0, depth + 1))
      while (take(','))
    }
    if (!take(')')) throw unexpected()
    return { kind: 'call', name: call.toUpperCase().replace(/^(?:_XL\w\w\.)+/, ''), args }
  }

  const expression = operation(0, 0)
  if (next < tokens.length) throw unexpected()
  return expression
}

export const constant = (text: string): Expression => ({ kind: 'value', text })
export const quoteText = (text: string): string => `"${text.replaceAll('"', '""')}"`

export function printFormula(node: Expression): string {
  if (node.kind === 'cells') return sheetPrefix(node.sheet) + node.text
  if (node.kind === 'field') return `${node.table}[${node.text}]`
  if (!('args' in node)) return node.text
  const args = node.args.map(printFormula)
  if (node.kind === 'call') return `${node.name}(${args.join(',')})`
  return node.name === '%' ? `${args[0]}%` : args.length === 1 ? node.name + args[0] : args.join(node.name)
}

/** A name that could be taken for a cell needs its quotes too. */
export function sheetPrefix(sheet: string | undefined): string {
  if (sheet === undefined) return ''
  return /^[a-z_]{4,}\d*$/i.test(sheet) && !/^(?:true|false)$/i.test(sheet)
    ? `${sheet}!`
    : `'${sheet.replaceAll("'", "''")}'!`
}

/** The expression with each of its nodes changed, from the innermost outwards. */
export function mapNodes(node: Expression, change: (node: Expression) => Expression): Expression {
  return change('args' in node ? { ...node, args: node.args.map((arg) => mapNodes(arg, change)) } : node)
}

export function everyNode(node: Expression, found: Expression[] = []): Expression[] {
  found.push(node)
  if ('args' in node) for (const arg of node.args) everyNode(arg, found)
  return found
}

/** The formula as it reads when it is copied from one cell to another. */
export function copied(expression: Expression, from: Place, to: Place): Expression {
  return mapNodes(expression, (node) => {
    if (node.kind !== 'cells') return node
    const text = node.text.replaceAll(/\$?(?:[A-Z]+|\d+)/g, (part) => {
      if (part.startsWith('$')) return part
      return /\d/.test(part)
        ? String(Number(part) + to.row - from.row)
        : columnLetters(columnIndex(part) + to.column - from.column)
    })
    return { ...node, text }
  })
}

/** Takes `B7`, `$B$7:C9`, `B:C` or `7:9`. */
export function areaOf(reference: string): Area {
  const columns = reference.match(/[a-z]+/gi)?.map(columnIndex) ?? [0, MOST_COLUMNS - 1]
  const rows = reference.match(/\d+/g)?.map((digits) => Number(digits) - 1) ?? [0, MOST_ROWS - 1]
  return { top: Math.min(...rows), left: Math.min(...columns), bottom: Math.max(...rows), right: Math.max(...columns) }
}

export const isOnSheet = ({ top, bottom, right }: Area): boolean =>
  top >= 0 && bottom < MOST_ROWS && right < MOST_COLUMNS
export const isOneCell = ({ top, left, bottom, right }: Area): boolean => top === bottom && left === right
export const areaAt = ({ row, column }: Place): Area => ({ top: row, left: column, bottom: row, right: column })
export const addressOf = ({ row, column }: Place): string => `${columnLetters(column)}${row + 1}`

export function overlap(one: Area, other: Area): boolean {
  return one.top <= other.bottom && other.top <= one.bottom && one.left <= other.right && other.left <= one.right
}

/** `pinned` says which parts get a `$`. */
export function rangeOf(area: Area, pinned: { rows?: boolean; columns?: boolean } = {}): string {
  const corner = (row: number, column: number): string =>
    `${pinned.columns ? '$' : ''}${columnLetters(column)}${pinned.rows ? '$' : ''}${row + 1}`
  return corner(area.top, area.left) + (isOneCell(area) ? '' : `:${corner(area.bottom, area.right)}`)
}

export const PINNED = { rows: true, columns: true }

/** Row by row. */
export function placesIn({ top, left, bottom, right }: Area): Place[] {
  const width = right - left + 1
  return Array.from({ length: (bottom - top + 1) * width }, (_, at) => ({
    row: top + Math.floor(at / width),
    column: left + (at % width),
  }))
}
