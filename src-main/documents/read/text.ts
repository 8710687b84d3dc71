import { isUtf8 } from 'node:buffer'
import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { MusterError } from '../../contract/errors.ts'
import { clip } from '../../contract/format.ts'

const EAST_ASIAN = ['GB18030', 'CP932', 'CP949', 'Big5']
/** What Excel and Windows save. Among all encodings, a short file would often be taken for a rare one. */
const OF_FILES = [
  'UTF-8',
  'UTF-8-SIG',
  'UTF-16',
  'UTF-16LE',
  'UTF-16BE',
  ...[2, 0, 1, 3, 4, 5, 6].map((page) => `windows-125${page}`),
  ...EAST_ASIAN,
]
/** Windows writes the names in an archive as DOS did. */
export const OF_ARCHIVES = ['UTF-8', 'CP850', 'CP866', ...EAST_ASIAN]

export function encodingOf(bytes: Uint8Array, name: string, includeEncodings = OF_FILES): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings, maxBytes: Math.max(bytes.length, 1) })
  if (encoding) return encoding.replace(/-SIG$/i, '')
  throw new MusterError(
    'invalid',
    `${name} is not text, nor in a format that Muster reads.`,
    'Save it as PDF, DOCX or XLSX.',
  )
}

export function decodeText(bytes: Uint8Array, name: string, encodings?: string[]): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes)
  return iconv.decode(bytes, encodingOf(bytes, name, encodings))
}

/** `text` in the encoding that `original` has. */
export function encodeLike(original: Uint8Array, text: string, name: string): Uint8Array {
  const encoding = encodingOf(original, name)
  const lost = [...new Set(text)].filter((sign) => iconv.decode(iconv.encode(sign, encoding), encoding) !== sign)
  if (lost.length === 0) return iconv.encode(text, encoding)
  const message = `${name} is saved as ${encoding}, which cannot hold these characters: ${clip(lost.join(' '), 60)}`
  throw new MusterError('invalid', message, 'Use others, or write the file anew, which saves it as UTF-8.')
}
