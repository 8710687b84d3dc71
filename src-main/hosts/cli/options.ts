import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { parseAmount } from '../../contract/amount.ts'

/** Parses an option that is a number within limits. */
export function numberFrom(least: number, most: number, kind: 'whole number' | 'number'): (text: string) => number {
  return (text) => {
    const value = parseAmount(text, { least, most, kind })
    if (typeof value === 'string') throw new InvalidArgumentError(value)
    return value
  }
}

/** Parses an option that is a path. */
export const path = (text: string): string => resolve(text)

/** Parses a repeated option that is a path. */
export const eachPath = (text: string, earlier: string[] = []): string[] => [...earlier, path(text)]

/** Parses a repeated option. */
export const eachText = (text: string, earlier: string[] = []): string[] => [...earlier, text]

/** Parses a repeated `KEY=VALUE` option. */
export function eachPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Write it as KEY=VALUE.')
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) }
}
