import { z } from 'zod'
import { MusterError } from '../contract/errors.ts'

/** Room for the line that says how to go on. */
const NOTE_CHARS = 120

/** The end of the page that starts at `offset`: at a line's end where one is near, and never inside a character. */
export function pageEnd(text: string, offset: number, pageChars: number): number {
  if (text.length - offset <= pageChars - (offset > 0 ? NOTE_CHARS : 0)) return text.length
  const room = Math.max(pageChars - NOTE_CHARS, 2)
  const part = text.slice(offset, offset + room)
  const lineEnd = part.lastIndexOf('\n') + 1
  if (lineEnd > room * 0.8) return offset + lineEnd
  return offset + part.length - (/[\uD800-\uDBFF]$/.test(part) ? 1 : 0)
}

/** The part of `text` from `offset` that fits in `pageChars`, with a last line that says how to get the rest. */
export function page(text: string, offset: number, pageChars: number): string {
  if (offset > 0 && offset >= text.length) {
    throw new MusterError('invalid', `The offset ${offset} is past the end: there are ${text.length} characters.`)
  }
  const end = pageEnd(text, offset, pageChars)
  if (offset === 0 && end === text.length) return text
  const next = end < text.length ? `For the rest, call again with offset ${end}.` : 'This is the end.'
  return `${text.slice(offset, end)}\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`
}

/** The argument of a tool that gives its result in pages. */
export const pageOffset = z.int().min(0).optional()
