import type { Cell } from '../types.ts'

/** The result of a formula that Excel may well calculate, but the engine cannot. */
export const NOT_CALCULATED = '#NOT CALCULATED'
/** The engine's own error, which no file may hold. */
export const CIRCULAR = '#CIRC!'

export const isError = (value: Cell): boolean =>
  typeof value === 'string' && /^#(?:DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!|CALC!|SPILL!)$/.test(value)
