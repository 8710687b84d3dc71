import type { Recognised } from '../../types.ts'
import { picture } from '../markdown.ts'
import type { PartBody } from '../parts.ts'

export const RECOGNISED =
  '(Text recognised from a picture. A digit or a decimal mark may be wrong: check each figure that matters against the others.)'
const ILLEGIBLE =
  'Its writing could not be recognised. It may be handwritten, blurred or in a language that is not installed.'

const lettersOf = (text: string): string => text.replaceAll(/[^\p{L}\p{N}]/gu, '').toLowerCase()

/** Adds what was recognised to the text that a page holds as such. `found` is missing until recognition has run. */
export function withRecognised(page: PartBody, found: Recognised | undefined): PartBody {
  const above = (text: string): string => `${text}\n${page.text}`.trimEnd()
  if (found?.isIllegible) return { ...page, text: above(`(A picture or a scan. ${ILLEGIBLE})`), unreadable: ILLEGIBLE }
  // The page's own text is in the picture of the page too.
  const typed = lettersOf(page.text)
  const lines = found?.text.split('\n').filter((line) => !typed.includes(lettersOf(line))) ?? []
  if (lines.length === 0)
    return { ...page, text: `${page.text}\n${picture(found && 'no text was recognised in it')}`.trimStart() }
  return { ...page, text: above(`${RECOGNISED}\n${lines.join('\n')}`), recognised: true }
}
