import { readFile } from 'node:fs/promises'
import { parentPort } from 'node:worker_threads'
import { MusterError, type Reply, toErrorShape } from '../contract/errors.ts'
import { type Format, formatOf } from './formats.ts'
import { OverLimit } from './limits.ts'
import { decodeText } from './read/text.ts'
import type { Parsed } from './types.ts'

type Reader = (bytes: Buffer, name: string) => Parsed | Promise<Parsed>

const readers: Record<Format, () => Promise<Reader>> = {
  pdf: async () => (await import('./read/pdf.ts')).readPdf,
  docx: async () => (await import('./read/docx.ts')).readDocx,
  xlsx: async () => (await import('./read/xlsx.ts')).readXlsx,
  csv: async () => (await import('./read/csv.ts')).readCsv,
  html: async () => (await import('./read/html.ts')).readHtml,
  text: async () => (bytes, name) => ({ text: decodeText(bytes, name), parts: [] }),
}

const operations = {
  async read(name: string, { file, format }: { file: string; format: Format }): Promise<Parsed> {
    const [reader, bytes] = await Promise.all([readers[format](), readFile(file)])
    try {
      return await reader(bytes, name)
    } catch (error) {
      if (error instanceof MusterError) throw error
      if (error instanceof OverLimit) throw new MusterError('limit', `${name} ${error.message}.`, error.next)
      const cause = bytes.length === 0 ? 'is empty' : `is damaged or is not in ${format.toUpperCase()} format`
      throw new MusterError('invalid', `${name} ${cause}.`, 'Save it again from the program that made it.')
    }
  },

  async render(name: string, text: string): Promise<Uint8Array> {
    switch (formatOf(name)) {
      case 'docx':
        return (await import('./write/docx.ts')).writeDocx(text)
      case 'pdf':
        return (await import('./write/pdf.ts')).writePdf(text)
      case 'xlsx':
        return (await import('./write/xlsx.ts')).writeXlsx(text)
      default:
        return (await import('./write/csv.ts')).writeCsv(text, name)
    }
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
