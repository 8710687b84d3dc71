import { type Unzipped, unzipSync, zipSync } from 'fflate'
import { MusterError } from '../../../contract/errors.ts'

const UNPACK_LIMIT_MB = 400
/** Starts both the old binary formats and an encrypted file of the new ones. */
const COMPOUND_FILE = 'd0cf11e0'

export function passwordProtected(name: string): MusterError {
  return new MusterError('invalid', `${name} is password-protected.`, 'Attach a copy without the password.')
}

/**
 * The XML of a DOCX or XLSX file as an uncompressed archive, with each entry as `mend` leaves it. No entry is inflated
 * beyond the size that it declares, so the parser that follows cannot be made to unpack more than the limit.
 */
export function unpackOffice(bytes: Buffer, name: string, mend?: (entries: Unzipped) => void): Buffer {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE) {
    if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw passwordProtected(name)
    throw new MusterError('invalid', `${name} is in the old Office format.`, 'Save it again as DOCX or XLSX.')
  }
  let total = 0
  const entries = unzipSync(bytes, {
    filter: (entry) => {
      if (!/\.(?:xml|rels)$/i.test(entry.name)) return false
      total += Math.max(entry.size, entry.originalSize)
      if (total <= UNPACK_LIMIT_MB * 2 ** 20) return true
      throw new MusterError(
        'limit',
        `${name} unpacks to more than ${UNPACK_LIMIT_MB} MB.`,
        'Split it into smaller files.',
      )
    },
  })
  mend?.(entries)
  const { buffer, byteOffset, byteLength } = zipSync(entries, { level: 0 })
  return Buffer.from(buffer, byteOffset, byteLength)
}
