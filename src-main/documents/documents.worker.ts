import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { MusterError, type Reply, toErrorShape } from '../contract/errors.ts'
import { reviseBytes } from './edit/revise.ts'
import type { Revision } from './edit/revision.ts'
import { factsOf, type Format, formatOf } from './formats.ts'
import { OverLimit } from './limits.ts'
import { WRITERS } from './loaders.ts'
import type { Materials } from './materials.ts'
import { explainFailure, readBytes } from './read/read.ts'
import { decodeText, encodeLike } from './read/text.ts'
import { pagedFormatOf } from './render/paged.ts'
import { drawPages } from './render/pages.ts'
import type {
  EnclosedPictures,
  FileData,
  Fitted,
  PageRequest,
  Pages,
  Parsed,
  PictureSource,
  Progress,
  Recognition,
  Written,
} from './types.ts'

const operations = {
  async read(
    name: string,
    { file, format, recognition }: { file: string; format: Format; recognition?: Recognition },
  ): Promise<Parsed> {
    const report = (done: number, total: number): void => parentPort?.postMessage({ done, total } satisfies Progress)
    const recognise = recognition && (await import('./read/scans/recognise.ts')).createRecogniser(recognition, report)
    return readBytes(await readFile(file), name, format, recognise)
  },

  async encode(name: string, { file, text }: { file: string; text: string }): Promise<Uint8Array> {
    return encodeLike(await readFile(file), text, name)
  },

  async decodeName(name: string, bytes: Uint8Array): Promise<string> {
    return decodeText(bytes, name)
  },

  /** Gives the sizes of the files that it wrote into `folder`. */
  async unpack(
    name: string,
    { file, folder }: { file: string; folder: string },
  ): Promise<{ path: string; bytes: number }[]> {
    const [{ unzip }, archive] = await Promise.all([import('./read/zip.ts'), readFile(file)])
    const entries = await explainFailure(name, archive, async () => unzip(archive, name))
    for (const { name: path, bytes } of entries) {
      await mkdir(dirname(join(folder, path)), { recursive: true })
      // Two names can be one on this disk, and neither file may replace the other.
      await writeFile(join(folder, path), bytes, { flag: 'wx' })
    }
    return entries.map(({ name: path, bytes }) => ({ path, bytes: bytes.length }))
  },

  async pages(name: string, { file, ...request }: PageRequest & { file: string }): Promise<Pages> {
    const bytes = await readFile(file)
    return explainFailure(name, bytes, () => drawPages(bytes, name, request))
  },

  async fit(name: string, { picture, pixels }: { picture: PictureSource; pixels: number }): Promise<Fitted> {
    const { fitPicture } = await import('./render/fit.ts')
    return fitPicture(picture, pixels).catch((error: unknown) => {
      if (error instanceof MusterError) throw error
      throw new MusterError('invalid', `${name} ${error instanceof OverLimit ? error.message : 'is damaged'}.`)
    })
  },

  async enclosedPictures(
    name: string,
    { file, numbers }: { file: string; numbers: number[] },
  ): Promise<EnclosedPictures> {
    const [{ enclosedPictures }, bytes] = await Promise.all([import('./read/enclosed-pictures.ts'), readFile(file)])
    const all = await explainFailure(name, bytes, () => enclosedPictures(bytes, name))
    const pictures = all.map((picture, at) => ({ ...picture, number: at + 1 }))
    return { count: all.length, pictures: pictures.filter(({ number }) => numbers.includes(number)) }
  },

  async render(name: string, { text, materials }: { text: string; materials: Materials }): Promise<Written> {
    return withRoom(name, await withPages(name, await write(name, text, materials)))
  },

  async renderData(name: string, { data, materials }: { data: FileData; materials: Materials }): Promise<Written> {
    return withPages(name, await (await import('./write/data.ts')).writeData(data, name, materials))
  },

  async revise(
    name: string,
    { file, revision, materials }: { file: string; revision: Revision; materials: Materials },
  ): Promise<Written> {
    const bytes = await readFile(file)
    // The reader knows why a file cannot be opened, such as its password.
    await readBytes(bytes, name, formatOf(name))
    return withPages(name, await explainFailure(name, bytes, () => reviseBytes(bytes, name, revision, materials)))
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
  const { writer } = factsOf(formatOf(name))
  const made = writer ? await (await WRITERS[writer]())(text, name, materials) : Buffer.from(text)
  return made instanceof Uint8Array ? { bytes: made, remarks: [] } : made
}

async function withRoom(name: string, written: Written): Promise<Written> {
  if (!written.pages || pagedFormatOf(name) === 'pptx') return written
  const { roomLeft } = await import('./render/room.ts')
  return { ...written, room: await roomLeft(written.bytes, name, written.pages).catch(() => undefined) }
}

async function withPages(name: string, written: Written): Promise<Written> {
  if (written.pages !== undefined || !pagedFormatOf(name)) return written
  // The file is sound even if the renderer cannot lay it out, so the write goes ahead without a count.
  return { ...written, pages: (await drawPages(written.bytes, name).catch(() => undefined))?.count }
}
