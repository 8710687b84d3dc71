import { posix } from 'node:path'
import { factsOf, formatOf, kindOf } from '../formats.ts'
import { READERS } from '../loaders.ts'
import type { Enclosed } from './parts.ts'
import { unzip } from './zip.ts'

/** The pictures that a mail, an archive or a file of Office or OpenDocument holds, at their full size. */
export async function enclosedPictures(bytes: Buffer, name: string): Promise<Enclosed[]> {
  const isZip = bytes.toString('latin1', 0, 2) === 'PK'
  const files = kindOf(name) === 'mail' ? await attachmentsOf(bytes, name) : isZip ? unzip(bytes, name) : []
  return files
    .filter((file) => kindOf(file.name) === 'picture' && posix.parse(file.name).name !== 'thumbnail')
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
}

async function attachmentsOf(mail: Buffer, name: string): Promise<Enclosed[]> {
  const { reader } = factsOf(formatOf(name))
  const attachments: Enclosed[] = []
  const read = reader && (await READERS[reader]())
  await read?.(mail, name, {
    recognise: async () => new Map(),
    async readEnclosed(bytes, title) {
      attachments.push({ name: title, bytes })
      return { text: '', parts: [] }
    },
  })
  return attachments
}
