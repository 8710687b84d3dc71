import type { ModelCall, Scripted } from '../../tests/support/model-server.ts'
import { CHARS_PER_TOKEN } from './provider.ts'

// The job, and the scripted model that does it. It writes as much for either contender, and knows only what it is shown.

export const BRIEF = 'Compare the attached supplier contracts on price and terms, and recommend one. Write report.md.'
export const NOTES_REQUEST = 'The context is nearly full. Write notes on the files that you have just read.'
const PAGE_CHARS = 2500
const NOTE_TOKENS = 300
const REPORT_TOKENS = 1500
/** As many of the long files as the context holds beside the notes. */
const READ_AT_ONCE = 12

const FEE = /The fee of supplier \d+ is \$\d+\./g

function prose(chars: number): string {
  const sentence = 'The parties agree that goods are delivered on the terms that this clause sets out. '
  return sentence.repeat(Math.ceil(chars / sentence.length)).slice(0, chars)
}

/** Each contract names its fee in its last line, so only one who reads to the end finds it. */
export function contracts(amount: number, pages: number): Map<string, string> {
  return new Map(
    Array.from({ length: amount }, (_, at) => [
      `inputs/contract-${at + 1}.txt`,
      `Contract ${at + 1}\n${prose(pages * PAGE_CHARS)}\nThe fee of supplier ${at + 1} is $${1000 + at}.`,
    ]),
  )
}

export const feesIn = (text: string): string[] => [...new Set(text.match(FEE))]

const padded = (start: string, tokens: number): string =>
  start + prose(Math.max(0, tokens * CHARS_PER_TOKEN - start.length))
const notesOn = (fees: string[]): string => fees.map((fee) => padded(`${fee} `, NOTE_TOKENS)).join('\n')
const reportOn = (fees: string[]): string => padded(`# Suppliers\n\n${fees.join('\n')}\n\n`, REPORT_TOKENS)
const feesShown = ({ body }: ModelCall): string[] => feesIn(JSON.stringify(body.messages))

export function asCrew(call: ModelCall): Scripted {
  if (call.kind === 'plan') return { text: JSON.stringify(planFor(call.prompt)) }
  if (call.kind === 'review') {
    const output = { path: 'report.md', reasons: [prose(400)], verdict: 'passed', task: null }
    return { text: JSON.stringify({ outputs: [output] }) }
  }
  return { text: call.task === 'Compare the contracts' ? reportOn(feesShown(call)) : notesOn(feesShown(call)) }
}

/** Plans as the planner is told to: one task if the files fit, and otherwise a fast reader for each. */
function planFor(prompt: string): object {
  const compare = {
    key: 'compare',
    title: 'Compare the contracts',
    role: 'analyst',
    instructions: prose(300),
    output: 'report.md',
  }
  const read = {
    key: 'read',
    title: 'Read {file}',
    role: 'reader',
    instructions: prose(300),
    dependsOn: [],
    each: 'inputs/*.txt',
    model: 'fast',
  }
  const tasks = prompt.includes('That fits in one task')
    ? [{ ...compare, dependsOn: [] }]
    : [read, { ...compare, dependsOn: ['read'] }]
  return { title: 'Supplier comparison', tasks }
}

/** Reads as many files at once as fit, takes notes only when it must, and writes the report in one call. */
export function asSingleAgent(call: ModelCall): Scripted {
  if (call.last === NOTES_REQUEST) return { text: notesOn(feesIn(call.results.join('\n'))) }
  if (call.last.startsWith('Wrote')) return { text: 'The comparison is in report.md.' }
  const fees = feesShown(call)
  const unread = call.prompt.match(/inputs\/\S+/g)!.slice(fees.length, fees.length + READ_AT_ONCE)
  if (unread.length > 0) return { calls: unread.map((path) => ({ name: 'files_read', input: { path } })) }
  return { calls: [{ name: 'files_write', input: { path: 'report.md', content: reportOn(fees) } }] }
}
