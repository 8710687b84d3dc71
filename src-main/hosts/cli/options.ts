import { InvalidArgumentError } from 'commander'

/** Parses an option that is a number within limits. */
export function numberFrom(least: number, most: number, kind: 'whole number' | 'number'): (text: string) => number {
  return (text) => {
    const value = (kind === 'number' ? /^\d*\.?\d+$/ : /^\d+$/).test(text) ? Number(text) : Number.NaN
    if (value >= least && value <= most) return value
    throw new InvalidArgumentError(`Give a ${kind} from ${least} to ${most}.`)
  }
}
