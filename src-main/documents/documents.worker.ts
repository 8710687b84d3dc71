import { readFile } from 'node:fs/promises'
import { parentPort } from 'node:worker_threads'
import { MusterError, type Reply, toErrorShape } from '../contract/errors.ts'
import { extensionOf, factsOf, type Format, formatOf } from './formats.ts'
import { OverLimit } from './limits.ts'
import type { Materials } from './materials.ts'
import { decodeText } from './read/text.ts'
import { pagedFormatOf } from './render/paged.ts'
import { drawPages } from './render/pages.ts'
import type { PageRequest, Pages, Parsed, Written } from './types.ts'

const operations = {
  async read(name: string, { file, format }: { file: string; format: Format }): Promise<Parsed> {
    const [reader, bytes] = await Promise.all([factsOf(format).reader?.(), readFile(file)])
    return explainFailure(
      name,
      bytes,
      async () => reader?.(bytes, name) ?? { text: decodeText(bytes, name), parts: [] },
    )
  },

  async pages(name: string, { file, ...request }: PageRequest & { file: string }): Promise<Pages> {
    const bytes = await readFile(file)
    return explainFailure(name, bytes, () => drawPages(bytes, name, request))
  },

  async render(name: string, { text, materials }: { text: string; materials: Materials }): Promise<Written> {
    const written = await write(name, text, materials)
    if (written.pages !== undefined || !pagedFormatOf(name)) return written
    return { ...written, pages: (await drawPages(written.bytes, name)).count }
  },
}
export type Operations = typeof operations

parentPort?.on('message', ({ operation, input }: { operation: keyof Operations; input: [string, never] }) => {
  const answer = (reply: Reply): void => parentPort?.postMessage(reply)
  operations[operation](...input).then(
    (value) => answer({ ok: true, value }),
    (error) => answer({ ok: false, error: toErrorShape(error) }),
  )
})

async function write(name: string, text: string, materials: Materials): Promise<Written> {
  const writer = await factsOf(formatOf(name)).writer?.()
  const made = (await writer?.(text, name, materials)) ?? Buffer.from(text)
  return made instanceof Uint8Array ? { bytes: made, remarks: [] } : made
}

async function explainFailure<Value>(name: string, bytes: Buffer, work: () => Promise<Value>): Promise<Value> {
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
