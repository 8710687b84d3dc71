import { randomBytes } from 'node:crypto'

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'

/** Short enough to type, and safe as a folder name on any system. */
export function newId(): string {
  return Array.from(randomBytes(10), (byte) => ALPHABET[byte % 32]).join('')
}
