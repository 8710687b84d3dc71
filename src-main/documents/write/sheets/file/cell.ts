import { worksOnArrays } from '../../../formulas/arrays.ts'
import { type Names, withoutNames } from '../../../formulas/calculate.ts'
import { storedFormula } from '../../../formulas/check.ts'
import { isError } from '../../../formulas/results.ts'
import type { Expression } from '../../../formulas/syntax.ts'
import type { Cell } from '../../../types.ts'
import { type Xml, xml } from '../../office/xml.ts'

export const LONGEST_TEXT = 32_767

/** Excel reads `_x0041_` as a letter, unless its first sign is spelt out in the same way. */
const spelt = (text: string): string => text.replaceAll(/_(?=x[\da-f]{4}_)/gi, '_x005F_')

export const textElement = (text: string): Xml => xml`<t xml:space="preserve">${spelt(text)}</t>`

export function formulaElement(expression: Expression, address: string, names: Names): Xml {
  const isArray = worksOnArrays(withoutNames(expression, names))
  return xml`<f${isArray && xml` t="array" ref="${address}"`}>${storedFormula(expression)}</f>`
}

/** A cell's `t` attribute, and the element that holds its value. `runs` is a text in several styles. */
export function valueElement(value: Cell, isResult: boolean, runs?: Xml[]): [type: string | undefined, content: Xml] {
  if (value === null) return [undefined, xml``]
  if (typeof value !== 'string') return [typeof value === 'boolean' ? 'b' : undefined, xml`<v>${Number(value)}</v>`]
  if (isResult) return [isError(value) ? 'e' : 'str', xml`<v>${spelt(value)}</v>`]
  return ['inlineStr', xml`<is>${runs ?? textElement(value)}</is>`]
}
