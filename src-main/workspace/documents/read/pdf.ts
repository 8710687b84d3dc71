import { extractTextItems, getDocumentProxy, getResolvedPDFJS, type StructuredTextItem } from 'unpdf'
import { MusterError } from '../../../contract/errors.ts'
import type { Parsed } from '../types.ts'
import { passwordProtected } from './office.ts'
import { joinParts } from './parts.ts'

// Loaded here, so that a parser that cannot start is not taken for a damaged file.
await getResolvedPDFJS()

export async function readPdf(bytes: Buffer, name: string): Promise<Parsed> {
  // Without `verbosity` the parser prints its warnings to standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? passwordProtected(name) : error
  })
  try {
    const pages = (await extractTextItems(pdf)).items.map(pageText)
    if (!pages.some(Boolean)) {
      throw new MusterError(
        'invalid',
        `${name} is a scan without text.`,
        'Run text recognition (OCR) on it and attach the result.',
      )
    }
    const blank = '(This page has no text. It is blank, a picture or a scan.)'
    return joinParts(
      'page',
      pages.map((text, index) => ({ name: String(index + 1), text: text || blank })),
    )
  } finally {
    await pdf.loadingTask.destroy()
  }
}

/** An exponent or a footnote's mark gets a `^`, or 10⁶ would come out as 106. */
function pageText(items: StructuredTextItem[]): string {
  const pieces = items.map(({ str, y, fontSize, hasEOL }, index) => {
    const before = items[index - 1]
    const isRaised = before && !before.hasEOL && fontSize < before.fontSize && y > before.y + before.fontSize / 5
    return (isRaised && /\d$/.test(before.str) && /^[-−+]?\d/.test(str) ? '^' : '') + str + (hasEOL ? '\n' : '')
  })
  return pieces.join('').trim()
}
