import type { z } from 'zod'
import { count } from './format.ts'

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
}
const UNITS: Record<string, string> = { string: 'character', array: 'item' }

const quoted = (values: readonly unknown[]): string => values.map((value) => JSON.stringify(value)).join(', ')

/** Why a value is refused, in words for the user. A schema that has its own message keeps that. */
export function plainIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'it is missing' : `it must be ${KINDS[issue.expected] ?? issue.expected}`
    case 'too_small': {
      const [least, unit] = [Number(issue.minimum), UNITS[issue.origin]]
      if (unit) return least === 1 ? 'it cannot be empty' : `it needs at least ${count(least, unit)}`
      return `it must be ${issue.inclusive ? 'at least' : 'more than'} ${least.toLocaleString('en-US')}`
    }
    case 'too_big': {
      const [most, unit] = [Number(issue.maximum), UNITS[issue.origin]]
      if (unit) return `it is over the limit of ${count(most, unit)}`
      return `it must be ${issue.inclusive ? 'at most' : 'less than'} ${most.toLocaleString('en-US')}`
    }
    case 'invalid_value':
      return `it must be ${issue.values.length > 1 ? 'one of ' : ''}${quoted(issue.values)}`
    case 'unrecognized_keys':
      return `there is no field ${quoted(issue.keys)}`
    case 'invalid_format':
      if (issue.format === 'date') return 'it must be a date such as 2031-12-31'
      return issue.format === 'url' ? 'it must be a web address' : 'it is not in the right form'
    default:
      return 'it has no value that is allowed here'
  }
}
