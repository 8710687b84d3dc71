import { jsonrepair } from 'jsonrepair'
import { MusterError } from '../../contract/errors.ts'

const CANDIDATES = 20

/**
 * The JSON object in a model's reply. Fences, prose around it and small slips of syntax are tolerated. One that never
 * closes is refused, because repairing it would pass off half a plan as a whole one.
 */
export function readJson(reply: string): unknown {
  const found: string[] = []
  for (let start = reply.indexOf('{'); start !== -1 && found.length < CANDIDATES;) {
    const opensObject = /^\{\s*(["'“}/]|\w+\s*:)/.test(reply.slice(start, start + 200))
    const end = opensObject ? closingBrace(reply, start) : start
    if (end === -1) throw new MusterError('invalid', 'The JSON in the reply is cut off before its end.')
    if (opensObject) found.push(reply.slice(start, end + 1))
    start = reply.indexOf('{', end + 1)
  }
  // Prose may hold small examples in braces.
  const [longest] = found.sort((a, b) => b.length - a.length)
  if (!longest) throw new MusterError('invalid', 'The reply holds no JSON object.')
  try {
    return JSON.parse(longest)
  } catch {
    // Repair comes second, because its guesses can spoil valid JSON that has braces in its strings.
    return repair(longest)
  }
}

function repair(json: string): unknown {
  try {
    return JSON.parse(jsonrepair(json))
  } catch (error) {
    throw new MusterError('invalid', `The JSON in the reply is broken: ${(error as Error).message}.`)
  }
}

function closingBrace(text: string, start: number): number {
  // A single quote opens a string only where a value or key can start, since elsewhere it is an apostrophe.
  const tokens = /"(?:[^"\\]|\\[^])*(?:"|$)|(?<=[[{:,]\s{0,40})'(?:[^'\\]|\\[^])*'|[{}]/g
  tokens.lastIndex = start
  let depth = 0
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    if (match[0] === '{') depth++
    else if (match[0] === '}' && --depth === 0) return match.index
  }
  return -1
}

/** The loop's settings for a job that only reads, and answers a question with JSON. */
export const JSON_ANSWER = { mode: 'ask', policy: 'changes', writes: 'scratch', quiet: true, corrections: 1 } as const
