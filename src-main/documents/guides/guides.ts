import { type Format, formatOf } from '../formats.ts'
import { PAGES_GUIDE } from './pages.ts'
import { PPTX_GUIDE } from './pptx.ts'
import { REVISE_GUIDE } from './revise.ts'

/** How to write each format. A task gets the one for its output, and any agent can ask with `files_guide`. */
export const GUIDES = {
  docx: PAGES_GUIDE,
  pdf: PAGES_GUIDE,
  pptx: PPTX_GUIDE,
  revise: REVISE_GUIDE,
  xlsx: '# Writing an .xlsx workbook\n\nWrite one Markdown table per sheet, each under a heading that names the sheet.',
} satisfies Partial<Record<Format | 'revise', string>>

export function guideFor(fileName: string): string | undefined {
  const guides: Partial<Record<Format, string>> = GUIDES
  return guides[formatOf(fileName)]
}
