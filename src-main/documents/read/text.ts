import { MusterError } from '../../contract/errors.ts'

const utf8 = new TextDecoder('utf-8', { fatal: true })

export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return utf8.decode(bytes)
  } catch {
    throw new MusterError(
      'invalid',
      `${name} is not UTF-8 text.`,
      'Save it as UTF-8 (in Excel, "CSV UTF-8"), or as PDF, DOCX or XLSX.',
    )
  }
}
