import { type Format, formatOf } from '../formats.ts'
import { PAGES_GUIDE } from './pages.ts'
import { PPTX_GUIDE } from './pptx.ts'
import { REVISE_GUIDE } from './revise.ts'
import { SCRIPT_GUIDE } from './script.ts'
import { XLSX_GUIDE } from './xlsx.ts'

/** How to write each format. A task gets the one for its output, and any agent can ask with `files_guide`. */
export const GUIDES = {
  docx: PAGES_GUIDE,
  pdf: PAGES_GUIDE,
  pptx: PPTX_GUIDE,
  revise: REVISE_GUIDE,
  script: SCRIPT_GUIDE,
  xlsx: XLSX_GUIDE,
} satisfies Partial<Record<Format | 'revise' | 'script', string>>

export function guideFor(fileName: string): string | undefined {
  const guides: Partial<Record<Format, string>> = GUIDES
  return guides[formatOf(fileName)]
}
