import { extensionOf } from '../formats.ts'
import type { PagedFormat } from '../types.ts'

/** Undefined for a file that has no pages or slides. */
export function pagedFormatOf(name: string): PagedFormat | undefined {
  return (['pdf', 'docx', 'pptx'] as const).find((format) => extensionOf(name) === `.${format}`)
}

/** What the file's pages are called. */
export const pageNoun = (name: string): string => (pagedFormatOf(name) === 'pptx' ? 'slide' : 'page')
