import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import type * as IronCalc from '@ironcalc/wasm'
import { MusterError } from '../../contract/errors.ts'
import { all, type Element } from '../read/xml.ts'
import type { Cell } from '../types.ts'
import { ALL_DIGITS, forEngine } from './engine-gaps.ts'
import { isError, NOT_CALCULATED } from './results.ts'
import {
  addressOf,
  areaOf,
  everyNode,
  type Expression,
  FormulaFault,
  mapNodes,
  parseFormula,
  type Place,
  sheetPrefix,
} from './syntax.ts'

/** A formula is written as in Excel, in English and without its `=`. */
export interface Formula extends Place {
  formula: string
}

/** What each of a workbook's names refers to, by the name in lower case. */
export type Names = Map<string, Expression>

export interface Calculation {
  sheets: { name: string; values: Cell[][]; formulas: (Place & { expression?: Expression })[] }[]
  names: Names
}

/** The engine's kinds of cell, as Excel's TYPE function numbers them. */
const [NUMBER, LOGICAL, ERROR] = [1, 4, 16]
const CHAIN_STEP = 10

const { resolve } = createRequire(import.meta.url)
let loads = 0
let engine = await loadEngine()

/** Each load is an instance of its own, since one that has crashed cannot be used again. */
async function loadEngine(): Promise<typeof IronCalc> {
  const address = `${pathToFileURL(resolve('@ironcalc/wasm/wasm.js')).href}?${loads++}`
  const loaded: typeof IronCalc = await import(/* @vite-ignore */ address)
  loaded.initSync({ module: readFileSync(resolve('@ironcalc/wasm/wasm_bg.wasm')) })
  return loaded
}

const knownFunctions = new Map([['', true]])

export function isKnownFunction(name: string): boolean {
  if (!knownFunctions.has(name)) {
    const model = new engine.Model('Probe', 'en', 'UTC', 'en')
    model.setUserInput(0, 1, 1, `=${name}()`)
    knownFunctions.set(name, model.getFormattedCellValue(0, 1, 1) !== '#NAME?')
    model.free()
  }
  return knownFunctions.get(name) ?? false
}

/** Nothing, for a formula of another program's that is not understood here. */
export function tryFormula(formula: string): Expression | undefined {
  try {
    return parseFormula(formula)
  } catch (error) {
    if (error instanceof FormulaFault) return undefined
    throw error
  }
}

/** The names in a file's `workbook.xml`. One that means different cells on different sheets is left out. */
export function namesOf(workbook: Element): Names {
  const byName = Map.groupBy(all(workbook, 'definedName'), ({ attributes }) => attributes.name?.toLowerCase() ?? '')
  const names: Names = new Map()
  for (const [name, [first, second]] of byName) {
    const meant = first && !second && tryFormula(first.text)
    if (meant) names.set(name, meant)
  }
  return names
}

export function withoutNames(expression: Expression, names: Names): Expression {
  return mapNodes(expression, (node) => {
    const meant = node.kind === 'name' ? names.get(node.text.toLowerCase()) : undefined
    return meant?.kind === 'operation' ? { kind: 'call', name: '', args: [meant] } : (meant ?? node)
  })
}

/** The names that the formula's own LET and LAMBDA give, in lower case. */
export function localNames(nodes: Expression[]): Set<string> {
  const declared = nodes.flatMap((node) =>
    node.kind === 'call' && /^(?:LET|LAMBDA)$/.test(node.name)
      ? node.args.slice(0, -1).filter((_, at) => node.name !== 'LET' || at % 2 === 0)
      : [],
  )
  return new Set(declared.flatMap((node) => (node.kind === 'name' ? node.text.toLowerCase() : [])))
}

/** Names must have been replaced. The check comes first, because IFERROR would hide what the engine lacks. */
export function canCalculate(expression: Expression): boolean {
  const nodes = everyNode(expression)
  return nodes.every((node) => {
    if (node.kind === 'name') return localNames(nodes).has(node.text.toLowerCase())
    return node.kind === 'call'
      ? isKnownFunction(node.name)
      : node.kind !== 'field' && !(node.kind === 'operation' && node.name === ':')
  })
}

/** Each formula's result, by sheet and in the order given. One that fails gives its error, such as `#DIV/0!`. */
export async function calculate(calculation: Calculation): Promise<Cell[][]> {
  try {
    const model = new engine.Model('Workbook', 'en', Intl.DateTimeFormat().resolvedOptions().timeZone, 'en')
    const results = run(model, calculation)
    model.free()
    return results
  } catch (error) {
    if (!(error instanceof Error && /^(?:Runtime|Range)Error$/.test(error.name))) throw error
    engine = await loadEngine()
    throw new MusterError(
      'limit',
      'The formulas are too large, or build on each other too deeply, to be calculated.',
      'Use fewer steps.',
    )
  }
}

/**
 * The engine calculates first, and out of order, each formula that might fill several cells. The `@` rules that out,
 * and IF turns a reference into its value, since `@` fails on a reference to another sheet.
 */
const asOneValue = (formula: string): string => `=@IF(TRUE,${formula})`

/** The engine counts from 1, and its first sheet is not the workbook's. */
function run(model: IronCalc.Model, { sheets, names }: Calculation): Cell[][] {
  model.pauseEvaluation()
  model.renameSheet(0, 'Muster’s order of work')
  for (const [index, { name }] of sheets.entries()) {
    model.newSheet()
    model.renameSheet(index + 1, name)
  }
  for (const [row, formula] of chainSteps(sheets).entries()) model.setUserInput(0, row + 1, 1, formula)
  for (const [index, { values, formulas }] of sheets.entries()) {
    const sheet = index + 1
    values.forEach((cells, row) =>
      cells.forEach((value, column) => {
        if (value === null) return
        model.setUserInput(
          sheet,
          row + 1,
          column + 1,
          typeof value === 'string' && !isError(value) ? `'${value}` : String(value),
        )
      }),
    )
    for (const { row, column, expression } of formulas) {
      const plain = expression && withoutNames(expression, names)
      model.setUserInput(
        sheet,
        row + 1,
        column + 1,
        plain && canCalculate(plain) ? asOneValue(forEngine(plain)) : '=#NAME?',
      )
      model.updateRangeStyle({ sheet, row: row + 1, column: column + 1, width: 1, height: 1 }, 'num_fmt', ALL_DIGITS)
    }
  }
  model.resumeEvaluation()
  model.evaluate()
  return sheets.map(({ formulas }, index) =>
    formulas.map(({ row, column }) => {
      const type = model.getCellType(index + 1, row + 1, column + 1)
      const text = model.getFormattedCellValue(index + 1, row + 1, column + 1)
      if (type === ERROR && /^#(?:NAME\?|ERROR!|N\/IMPL!?)$/.test(text)) return NOT_CALCULATED
      return type === NUMBER ? Number(text) : type === LOGICAL ? text === 'TRUE' : text
    }),
  )
}

/**
 * The engine follows references by recursion, and its stack is short. A summary that asks for the last balance of a
 * schedule would exhaust it, so these formulas, which come first, ask for such a chain a few rows at a time.
 */
function chainSteps(sheets: Calculation['sheets']): string[] {
  return sheets.flatMap(({ name, formulas }) => {
    const steps = formulas.filter(({ row }) => row % CHAIN_STEP === 0)
    const buildingOn = (offset: number): Place[] =>
      steps.filter(({ row, expression }) =>
        everyNode(expression ?? { kind: 'value', text: '' }).some(
          (node) =>
            node.kind === 'cells' &&
            !node.sheet &&
            /^\$?[A-Z]+\d+$/.test(node.text) &&
            areaOf(node.text).top === row + offset,
        ),
      )
    return [...buildingOn(-1), ...buildingOn(1).reverse()].map((place) => `=${sheetPrefix(name)}${addressOf(place)}`)
  })
}
