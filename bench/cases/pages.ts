import { reportOf } from '../../tests/support/handout.ts'
import type { Figure } from '../figure.ts'
import { writeAndRender } from '../write-and-render.ts'

/** With the cover, the contents and one of every form, these make 30 pages. */
const CHAPTERS = 14

export async function measure(): Promise<Figure[]> {
  const report = reportOf(CHAPTERS)
  return [
    ...(await writeAndRender('report.docx', report, 'Word pages')),
    ...(await writeAndRender('report.pdf', report, 'PDF pages')),
  ]
}
