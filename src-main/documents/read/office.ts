import { posix } from 'node:path'
import { unzipSync } from 'fflate'
import { MusterError } from '../../contract/errors.ts'
import { checkUnpacked } from '../limits.ts'
import { all, type Element, parseXml } from './xml.ts'

/** Starts both the old binary formats and an encrypted file of the new ones. */
const COMPOUND_FILE = 'd0cf11e0'

/** One file inside a DOCX or XLSX archive. */
export interface OfficePart {
  xml: () => string
  tree: () => Element
  /** The parts that this one refers to as a `type`, such as `styles`. */
  related: (type: string) => OfficePart[]
  byId: (id: string | undefined) => OfficePart | undefined
  /** Where a link with this id leads. */
  address: (id: string | undefined) => string | undefined
}

export function passwordProtected(name: string): MusterError {
  return new MusterError('invalid', `${name} is password-protected.`, 'Attach a copy without the password.')
}

/** The main part: the document or the workbook. */
export function openOffice(bytes: Buffer, name: string): OfficePart {
  const entries = unpack(bytes, name)
  const xmlOf = (path: string): string => new TextDecoder().decode(entries.get(path.toLowerCase()))

  function partAt(path: string): OfficePart {
    const { dir, base } = posix.parse(path)
    const links = all(parseXml(xmlOf(posix.join(dir, '_rels', `${base}.rels`))), 'Relationship')
    const targets = new Map(links.map(({ attributes }) => [attributes.Id, attributes.Target]))
    const byId: OfficePart['byId'] = (id) => {
      const target = targets.get(id) ?? ''
      const found = posix.join(target.startsWith('/') ? '/' : dir, target)
      return entries.has(found.toLowerCase()) ? partAt(found) : undefined
    }
    return {
      xml: () => xmlOf(path),
      tree: () => parseXml(xmlOf(path)),
      related: (type) =>
        links.flatMap(({ attributes: { Type, Id } }) => (Type?.endsWith(`/${type}`) && byId(Id)) || []),
      byId,
      address: (id) => targets.get(id),
    }
  }

  const [main] = partAt('/').related('officeDocument')
  if (!main) throw new Error('The archive has no main part.')
  return main
}

/** No entry is inflated beyond the size that it declares, so the limit holds before anything is unpacked. */
function unpack(bytes: Buffer, name: string): Map<string, Uint8Array> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE) {
    if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw passwordProtected(name)
    throw new MusterError('invalid', `${name} is in the old Office format.`, 'Save it again as DOCX or XLSX.')
  }
  let total = 0
  const isXml = (entry: { name: string }): boolean => /\.(?:xml|rels)$/i.test(entry.name)
  unzipSync(bytes, {
    filter(entry) {
      if (isXml(entry)) total += Math.max(entry.size, entry.originalSize)
      return false
    },
  })
  checkUnpacked(total)
  const entries = Object.entries(unzipSync(bytes, { filter: isXml }))
  return new Map(entries.map(([path, content]) => [`/${path.replaceAll('\\', '/').toLowerCase()}`, content]))
}
