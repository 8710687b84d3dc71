import { isUtf8 } from 'node:buffer'
import type { BigIntStats } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { explain, MusterError } from '../contract/errors.ts'
import type { Preview } from '../contract/files.ts'
import { createCache } from './cache.ts'
import type { Revision } from './edit/revision.ts'
import { extensionOf, extensionsWhere, factsOf, formatOf, isForeign, kindOf } from './formats.ts'
import { type Materials, NO_MATERIALS } from './materials.ts'
import type { SharedText } from './shared-text.ts'
import { inScanWorker, inWorker } from './thread.ts'
import type {
  DocumentText,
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

export { hasSource, isDocument } from './formats.ts'

const FILE_LIMIT_MB = 200
const IMAGE_LIMIT = 10e6
/** Plain text up to this size is quicker to decode again than to send to the worker. */
const SMALL_TEXT = 2e6
const PREVIEW_CHARS = 200_000

const cached = createCache<Parsed>(64e6, ({ text, tablesJson }) => text.length + (tablesJson?.byteLength ?? 0))
const cachedPages = createCache<Pages>(32e6, ({ pictures }) => pictures.reduce((sum, { png }) => sum + png.length, 0))

/** How scans are read. It is asked for only where a file has some. */
export type ScanSettings = () => Recognition & { onProgress?: (progress: Progress) => void }

/** `file` is an absolute path. `name` picks the format and is what messages call the file. */
export async function readDocument(
  file: string,
  name = basename(file),
  scans: ScanSettings = () => ({}),
): Promise<DocumentText> {
  const parsed = await parse(file, name)
  if (!parsed.hasScans) return parsed
  const { onProgress, ...recognition } = scans()
  const key = identityOf(
    await checkedStats(file, name),
    file,
    name,
    'recognised',
    ...(recognition.languages?.codes ?? []),
  )
  return cached(key, () => inScanWorker('read', [name, { file, format: formatOf(name), recognition }], onProgress))
}

/** A text file as it stands, markup included. */
export async function readPlainText(file: string, name: string): Promise<string> {
  return (await parse(file, name, 'text')).text
}

/** Whether bytes are text that needs no decoding. UTF-16 has zeros between its letters. */
export const isPlainUtf8 = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0)

/** `text` in the encoding that `file` has now. */
export const encodeLikeFile = (file: string, name: string, text: string): Promise<Uint8Array> =>
  inWorker('encode', name, { file, text })

/** A file's name that is not in UTF-8. */
export const decodeName = (bytes: Uint8Array): Promise<string> => inWorker('decodeName', 'The name', bytes)

/** Writes the files of an archive into `folder`, and gives their paths and sizes. */
export const unpackArchive = (file: string, name: string, folder: string): Promise<{ path: string; bytes: number }[]> =>
  inWorker('unpack', name, { file, folder })

/** "page 3", "pages 1-4" or "sheet Sales" for the characters from `from` up to `to`. */
export function describeRange({ parts }: DocumentText, from: number, to: number): string | undefined {
  const first = parts.findLast(({ start }) => start <= from) ?? parts[0]
  const last = parts.findLast(({ start }) => start < to)
  if (!first) return undefined
  if (!last || last.start <= first.start) return `${first.kind} ${first.name}`
  return `${first.kind}s ${first.name}${['page', 'slide'].includes(first.kind) ? '-' : ' to '}${last.name}`
}

/** `Table[]` as JSON, because a large sheet crosses threads as one string far faster than as rows. */
export async function readTablesJson(file: string, name = basename(file)): Promise<SharedText> {
  const { tablesJson } = await parse(file, name)
  if (tablesJson) return tablesJson
  throw new MusterError(
    'invalid',
    `${name} is not a table file.`,
    `Tables are read from ${extensionsWhere(({ kind }) => kind === 'table').join(', ')} files.`,
  )
}

/** A file that cannot be read gives its cause as the preview. */
export async function previewDocument(file: string, name = basename(file)): Promise<Preview> {
  try {
    if (kindOf(name) === 'picture') return await previewImage(file, name)
    if (formatOf(name) === 'html') return previewText('html', await readPlainText(file, name), SMALL_TEXT)
    const { text, preview } = await parse(file, name)
    return (
      preview ??
      previewText(
        ['markdown', 'docx', 'doc', 'odt', 'rtf', 'epub'].includes(formatOf(name)) ? 'markdown' : 'text',
        text,
      )
    )
  } catch (error) {
    return { kind: 'none', cause: explain(error) }
  }
}

/** The preview of a document that Muster wrote, from its kept source. */
export function previewSource(source: string): Preview {
  return previewText('markdown', source)
}

/** The bytes to store under `name`, and what their author should know of them. */
export async function renderDocument(name: string, content: string, materials = NO_MATERIALS): Promise<Written> {
  // Text under such a name would pass for a deliverable, and open in no program.
  if (isForeign(name)) {
    const next = `Write ${extensionsWhere(({ binary, writer }) => binary && writer).join(', ')} or a text format, such as .md, .csv, .html or .svg.`
    throw new MusterError('invalid', `Muster cannot write ${extensionOf(name)} files.`, next)
  }
  if (factsOf(formatOf(name)).writer) return inWorker('render', name, { text: content, materials })
  return { bytes: Buffer.from(content), remarks: [] }
}

/** Like `renderDocument`, from rows or from bytes that a script made. */
export const renderData = (name: string, data: FileData, materials: Materials): Promise<Written> =>
  inWorker('renderData', name, { data, materials })

/** The bytes of `file` with these changes and no others. */
export async function reviseDocument(
  file: string,
  name: string,
  revision: Revision,
  materials: Materials,
): Promise<Written> {
  await checkedStats(file, name)
  return inWorker('revise', name, { file, revision, materials })
}

/** The page count of a PDF, Word or PowerPoint file, and pictures of the pages asked for. */
export async function renderPages(file: string, name = basename(file), request: PageRequest = {}): Promise<Pages> {
  const identity = identityOf(await checkedStats(file, name), file, name, JSON.stringify(request))
  return cachedPages(identity, () => inWorker('pages', name, { file, ...request }))
}

/** How many pictures a document holds, and those with these `numbers`, counted from 1. */
export async function readEnclosedPictures(file: string, name: string, numbers: number[]): Promise<EnclosedPictures> {
  await checkedStats(file, name)
  return inWorker('enclosedPictures', name, { file, numbers })
}

export async function readPicture(file: string, name: string): Promise<PictureSource> {
  await checkedStats(file, name)
  return { label: name, bytes: await readFile(file) }
}

export const fitPicture = (picture: PictureSource, pixels: number): Promise<Fitted> =>
  inWorker('fit', picture.label, { picture, pixels })

/** A workbook's bytes, for the window to draw. */
export async function readWorkbookBase64(file: string, name: string): Promise<string | null> {
  const isShown = formatOf(name) === 'xlsx' && (await checkedStats(file, name)).size <= IMAGE_LIMIT
  return isShown ? readFile(file, 'base64') : null
}

const identityOf = ({ ino, size, mtimeNs }: BigIntStats, ...question: string[]): string =>
  [ino, size, mtimeNs, ...question].join('\0')

async function checkedStats(file: string, name: string): Promise<BigIntStats> {
  const stats = await stat(file, { bigint: true }).catch(() => undefined)
  if (!stats?.isFile()) throw new MusterError('not_found', `There is no file ${name}.`)
  if (stats.size > FILE_LIMIT_MB * 2 ** 20) {
    throw new MusterError('limit', `${name} is larger than ${FILE_LIMIT_MB} MB.`, 'Split it into smaller files.')
  }
  return stats
}

async function parse(file: string, name: string, format = formatOf(name)): Promise<Parsed> {
  const stats = await checkedStats(file, name)
  const { binary, reader } = factsOf(format)
  const bytes = binary || reader || stats.size > SMALL_TEXT ? undefined : await readFile(file)
  if (bytes && isPlainUtf8(bytes)) return { text: new TextDecoder().decode(bytes), parts: [] }
  return cached(identityOf(stats, file, name, format), () => inWorker('read', name, { file, format }))
}

async function previewImage(file: string, name: string): Promise<Preview> {
  if ((await stat(file)).size > IMAGE_LIMIT) return { kind: 'none', cause: `${name} is too large to show here.` }
  return {
    kind: 'image',
    dataUrl: `data:${factsOf(formatOf(name)).mediaType};base64,${await readFile(file, 'base64')}`,
  }
}

function previewText(kind: 'markdown' | 'text' | 'html', text: string, limit = PREVIEW_CHARS): Preview {
  return { kind, text: text.slice(0, limit), cut: text.length > limit }
}
