import { MusterError } from '../../contract/errors.ts'
import { extensionOf, factsOf, type Format, formatOf } from '../formats.ts'
import { checkUnpacked, OverLimit, tooDeep } from '../limits.ts'
import { READERS } from '../loaders.ts'
import type { Parsed, Reading } from '../types.ts'
import { decodeText } from './text.ts'

/** An archive can hold itself. */
const MOST_NESTED = 5

/** Without `recognise`, scans are left unread and the result says that there are some. */
export async function readBytes(
  bytes: Buffer,
  name: string,
  format: Format,
  recognise?: Reading['recognise'],
): Promise<Parsed> {
  let [hasScans, unpacked] = [false, 0]
  const noteScans: Reading['recognise'] = async () => {
    hasScans = true
    return new Map()
  }

  async function read(content: Buffer, title: string, kind: Format, depth: number): Promise<Parsed> {
    const { binary, reader: load } = factsOf(kind)
    if (binary && !load)
      throw new MusterError(
        'invalid',
        `${title} is in a format that Muster does not read.`,
        'Save it as PDF, DOCX or XLSX.',
      )
    const reader = load && (await READERS[load]())
    const reading: Reading = {
      recognise: recognise ?? noteScans,
      readEnclosed: (inner, innerName) => read(inner, innerName, formatOf(innerName), depth + 1),
    }
    return explainFailure(title, content, async () => {
      if (depth > MOST_NESTED) throw tooDeep()
      if (depth > 0) checkUnpacked((unpacked += content.length))
      return reader?.(content, title, reading) ?? { text: decodeText(content, title), parts: [] }
    })
  }

  const parsed = await read(bytes, name, format, 0)
  return hasScans ? { ...parsed, hasScans } : parsed
}

export async function explainFailure<Value>(name: string, bytes: Buffer, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof MusterError) throw error
    if (error instanceof OverLimit) throw new MusterError('limit', `${name} ${error.message}.`, error.next)
    const format = extensionOf(name).slice(1).toUpperCase()
    const cause = bytes.length === 0 ? 'is empty' : `is damaged or is not in ${format} format`
    throw new MusterError('invalid', `${name} ${cause}.`, 'Save it again from the program that made it.')
  }
}
