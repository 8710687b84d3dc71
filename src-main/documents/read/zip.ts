import { unzipSync } from 'fflate'
import { count } from '../../contract/format.ts'
import { checkUnpacked, OverLimit } from '../limits.ts'
import type { Parsed, Reading } from '../types.ts'
import { passwordProtected } from './office.ts'
import { type Enclosed, joinEnclosed } from './parts.ts'
import { decodeText, OF_ARCHIVES } from './text.ts'

const MOST_ENTRIES = 10_000
const ENTRY = 0x02014b50
const [ENCRYPTED, NAMED_IN_UTF8] = [1, 0x800]
/** What macOS and Windows add to a folder for their own use. */
const LITTER = /(?:^|\/)(?:__MACOSX\/|\.DS_Store$|Thumbs\.db$)/

export function readZip(bytes: Buffer, name: string, reading: Reading): Promise<Parsed> {
  return joinEnclosed('', unzip(bytes, name), reading)
}

/** The files in an archive. Their names are relative paths that cannot lead out of a folder. */
export function unzip(bytes: Buffer, name: string): Enclosed[] {
  const listed = listEntries(bytes, name)
  if (listed.length > MOST_ENTRIES) throw new OverLimit(`holds more than ${count(MOST_ENTRIES, 'file')}`)
  const keys: string[] = []
  let total = 0
  // No entry is inflated beyond the size that it declares, so the limit holds before anything is unpacked.
  unzipSync(bytes, {
    filter: (entry) => (keys.push(entry.name), (total += Math.max(entry.size, entry.originalSize)), false),
  })
  checkUnpacked(total)
  const contents = unzipSync(bytes)
  return keys.flatMap((key, at) => {
    const path = (listed[at] ?? key).replaceAll('\\', '/')
    const content = contents[key]
    if (!content || path.endsWith('/') || LITTER.test(path)) return []
    const steps = path
      .normalize()
      .split('/')
      .filter((step) => !/^\.{0,2}$/.test(step))
    return {
      name: steps.join('/').replaceAll(/[<>:"|?*\p{Cc}]/gu, '_') || '_',
      bytes: Buffer.from(content.buffer, content.byteOffset, content.length),
    }
  })
}

/** The names, from the archive's directory. The library reads neither their encoding nor the mark of a password. */
function listEntries(bytes: Buffer, name: string): string[] {
  const entries: { written: Buffer; isUtf8: boolean }[] = []
  const end = bytes.lastIndexOf('PK\x05\x06')
  if (end === -1) throw new Error('The archive has no directory.')
  for (let at = bytes.readUInt32LE(end + 16); at < end && bytes.readUInt32LE(at) === ENTRY;) {
    const [flags, length] = [bytes.readUInt16LE(at + 8), bytes.readUInt16LE(at + 28)]
    if (flags & ENCRYPTED) throw passwordProtected(name)
    entries.push({ written: bytes.subarray(at + 46, at + 46 + length), isUtf8: (flags & NAMED_IN_UTF8) !== 0 })
    at += 46 + length + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32)
  }
  // One name alone is too short to show its encoding.
  const unmarked = entries.flatMap(({ written, isUtf8 }) => (isUtf8 ? [] : [written, Buffer.from('\n')]))
  const decoded = decodeText(Buffer.concat(unmarked), name, OF_ARCHIVES).split('\n').values()
  return entries.map(({ written, isUtf8 }) => (isUtf8 ? written.toString() : (decoded.next().value ?? '')))
}
