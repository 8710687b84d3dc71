import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'

/** Parses an option that is a number within limits. */
export function numberFrom(least: number, most: number, kind: 'whole number' | 'number'): (text: string) => number {
  return (text) => {
    const value = (kind === 'number' ? /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i : /^\d+$/).test(text) ? Number(text) : Number.NaN
    if (value >= least && value <= most) return value
    throw new InvalidArgumentError(`Give a ${kind} from ${least} to ${most}.`)
  }
}

/** Parses an option that is a path. */
export const path = (text: string): string => resolve(text)

/** Parses a repeated option that is a path. */
export const eachPath = (text: string, earlier: string[] = []): string[] => [...earlier, path(text)]

/** Parses a repeated `KEY=VALUE` option. */
export function eachPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Write it as KEY=VALUE.')
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) }
}
