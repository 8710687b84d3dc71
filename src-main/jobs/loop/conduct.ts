import type { Entry } from '../tables.ts'
import { callsOf, type Stored } from './journal.ts'

const TOLD_AFTER = 2
const STOPPED_AFTER = 4

export type Conduct = { nudge: Extract<Entry, { role: 'user' }> } | { stop: string } | undefined

/** Before each request: whether a job that repeats itself, or is running out of turns, must be told so or stopped. */
export function checkConduct(journal: Stored[], maxTurns: number): Conduct {
  // A turn that the user has asked for does not count.
  const steered = journal.filter((entry) => entry.role === 'user' && entry.nudge === 'steer').length
  const turns = journal.filter((entry) => entry.role === 'assistant').length - steered
  if (turns >= maxTurns) return { stop: `It did not finish within ${maxTurns} turns.` }
  if (journal.findLast((entry) => entry.role !== 'notes')?.role !== 'tool') return undefined

  const repeats = turns > TOLD_AFTER ? fruitlessTurns(journal) : 0
  if (repeats >= STOPPED_AFTER) return { stop: 'It kept repeating the same call with the same result.' }
  if (turns >= maxTurns - 2) {
    const text = 'You are almost out of turns. Conclude now: call no more tools, and give your final reply.'
    return { nudge: { role: 'user', nudge: 'conclude', text } }
  }
  if (repeats === TOLD_AFTER) {
    const text =
      'You are repeating the same call and getting the same result. Do something else, or give your final reply.'
    return { nudge: { role: 'user', nudge: 'repeat', text } }
  }
  return undefined
}

/** How many of the last turns brought nothing new. Running the same tests again after an edit is not one. */
function fruitlessTurns(journal: Stored[]): number {
  const seen = new Set<string>()
  let inputs: unknown[] = []
  let fruitless = 0
  for (const entry of journal) {
    if (entry.role === 'assistant') {
      inputs = callsOf(entry).map((call) => call.input)
      fruitless++
    } else if (entry.role === 'tool') {
      const exchange = JSON.stringify([entry.name, inputs.shift(), entry.text])
      if (!seen.has(exchange)) fruitless = 0
      seen.add(exchange)
    }
  }
  return fruitless
}
