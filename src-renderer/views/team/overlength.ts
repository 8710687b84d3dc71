import { count } from '../../../src-main/contract/format.ts'

/** A field's error for a text that is too long. With `maxLength`, a long paste would be cut without a word. */
export function overlength(text: string, limit: number): string | undefined {
  if (text.length <= limit) return undefined
  return `This is ${count(text.length - limit, 'character')} over the limit of ${limit.toLocaleString('en-US')}.`
}
