import { extractText, getDocumentProxy, getResolvedPDFJS } from 'unpdf'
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
    const pages = (await extractText(pdf)).text.map((text) => text.trim())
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
