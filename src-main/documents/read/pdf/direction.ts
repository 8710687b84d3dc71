// A page holds right-to-left text as it is seen, from left to right. These functions give back the order of reading.
import type { Span } from '../../types.ts'

const RIGHT_TO_LEFT = /(?=\P{Nd})[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\u0640]/u
const MIRRORED: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[' }

/** R and L for letters by their direction, D for a digit, S for a sign within a number, P for per cent, C for a currency, else N. */
function classOf({ text }: Span): string {
  if (RIGHT_TO_LEFT.test(text)) return 'R'
  if (/\p{L}/u.test(text)) return 'L'
  if (/\p{Nd}/u.test(text)) return 'D'
  if (/[.,:/\-٫٬]/.test(text)) return 'S'
  if (text === '%') return 'P'
  return /\p{Sc}/u.test(text) ? 'C' : 'N'
}

export function runsRightToLeft(spans: Span[]): boolean {
  if (!spans.some(({ text }) => RIGHT_TO_LEFT.test(text))) return false
  const classes = spans.map(classOf).join('')
  return classes.split('R').length >= classes.split('L').length
}

/** Each span is one letter or ligature, whose own characters are in the order of reading already. */
export function inReadingOrder(spans: Span[]): Span[] {
  if (!spans.some(({ text }) => RIGHT_TO_LEFT.test(text))) return spans
  return runsRightToLeft(spans) ? turned(spans) : replaceRuns(spans, /R(?:[^L]*R)?/g, turned)
}

function turned(spans: Span[]): Span[] {
  const read = replaceRuns(spans, /L(?:[^R]*[LD])?|C?D+(?:SD+)*[PC]?/g, (run) => run.toReversed()).toReversed()
  // Some programs store a bracket as it looks, and others as it was typed.
  const brackets = read.flatMap(({ text }) => (text in MIRRORED ? text : []))
  if (!/^[)\]].*[([]$/.test(brackets.join(''))) return read
  return read.map((span) => ({ ...span, text: MIRRORED[span.text] ?? span.text }))
}

function replaceRuns(spans: Span[], run: RegExp, change: (run: Span[]) => Span[]): Span[] {
  const changed = [...spans]
  for (const { 0: found, index } of spans.map(classOf).join('').matchAll(run))
    for (const [at, span] of change(spans.slice(index, index + found.length)).entries()) changed[index + at] = span
  return changed
}
