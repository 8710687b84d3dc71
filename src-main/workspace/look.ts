// A look is a folder: `look.json`, and a copy of each file that it names, so that the originals may move.
import { existsSync, readFileSync } from 'node:fs'
import { cp, mkdir, readFile, rm } from 'node:fs/promises'
import { basename, join, posix } from 'node:path'
import writeAtomically from 'write-file-atomic'
import { MusterError } from '../contract/errors.ts'
import { type Look, LOOK_FILES, type LookChange, type LookFile } from '../contract/look.ts'
import { renderDocument, renderPages } from '../documents/documents.ts'
import { type Format, formatOf } from '../documents/formats.ts'
import { filesNamedIn, type Materials, NO_MATERIALS } from '../documents/materials.ts'
import { existingFile, place, privateFolder, statFile } from './folder.ts'
import { withFile } from './staging.ts'

const TEMPLATES: Partial<Record<Format, LookFile>> = { docx: 'wordTemplate', pptx: 'slidesTemplate' }
const SAMPLE = `---
title: Quarterly review
subtitle: How your documents will look
---
## Sales grew in every region

\`\`\`kpi
4.8m | Revenue | Up 12%
31% | Margin | Up 2 points
214 | Customers | Up 18
\`\`\`

\`\`\`chart
{"type":"bar","title":"Revenue by region","labels":["North","South","West"],"series":[{"name":"Last year","values":[1.8,1.4,1.1]},{"name":"This year","values":[2,1.6,1.2]}]}
\`\`\`
`

/** Without a project, the user's own. */
const folderOf = (home: string, projectId: string | undefined): string =>
  join(projectId ? privateFolder(home, projectId) : home, 'look')

export function readLook(home: string, projectId?: string): Look {
  const file = join(folderOf(home, projectId), 'look.json')
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
}

export async function copyLook(home: string, fromId: string, toId: string): Promise<void> {
  if (existsSync(folderOf(home, fromId))) await cp(folderOf(home, fromId), folderOf(home, toId), { recursive: true })
}

/** Each file is tried on a sample first, so that one that cannot be used is refused now and not in the middle of a run. */
export async function updateLook(home: string, projectId: string | undefined, change: LookChange): Promise<Look> {
  const folder = folderOf(home, projectId)
  const copies = new Map<LookFile, { name: string; bytes: Buffer }>()
  for (const key of LOOK_FILES) {
    const file = change[key]
    if (!file) continue
    const name = basename(file)
    if (!statFile({ path: name, file })) throw new MusterError('not_found', `There is no file ${file}.`)
    const bytes = await readFile(file)
    const tried = key === 'logo' ? { logo: { name, bytes } } : { template: bytes }
    await renderDocument(key === 'slidesTemplate' ? 'sample.pptx' : 'sample.docx', SAMPLE, {
      ...NO_MATERIALS,
      ...tried,
    })
    copies.set(key, { name, bytes })
  }
  await mkdir(folder, { recursive: true })
  for (const [key, { bytes }] of copies) await writeAtomically(join(folder, key), bytes)
  const names = Array.from(copies, ([key, { name }]) => [key, name] as const)
  const changed = [...Object.entries(change).filter(([, value]) => value !== undefined), ...names]
  // Read and written in one step, so that two quick changes cannot undo each other.
  const entries = new Map([...Object.entries(readLook(home, projectId)), ...changed])
  const look: Look = Object.fromEntries([...entries].filter(([, value]) => value !== null))
  writeAtomically.sync(join(folder, 'look.json'), JSON.stringify(look))
  for (const key of LOOK_FILES) if (change[key] === null) await rm(join(folder, key), { force: true })
  return look
}

/** A sample's first page or slide with content, as a PNG. */
export async function previewLook(
  home: string,
  projectId: string | undefined,
  format: 'docx' | 'pptx',
): Promise<Uint8Array | undefined> {
  const name = `sample.${format}`
  const { bytes } = await renderDocument(name, SAMPLE, await lookFor(home, projectId, name))
  const request = { pages: [format === 'pptx' ? 2 : 1], width: 800 }
  return (await withFile(home, bytes, (file) => renderPages(file, name, request))).pictures[0]?.png
}

/** The look, and the project's files that the Markdown names: from the project's folder, or else from the document's. */
export async function materialsFor(
  home: string,
  projectId: string,
  path: string,
  markdown: string,
): Promise<Materials> {
  const materials = await lookFor(home, projectId, path)
  for (const named of filesNamedIn(markdown)) {
    const decoded = named.replaceAll('%20', ' ')
    const bytes =
      (await readInside(home, projectId, decoded)) ??
      (await readInside(home, projectId, posix.join(posix.dirname(path), decoded)))
    if (bytes) materials.files.set(named, bytes)
  }
  return materials
}

/** A path that leaves the project counts as missing, which the writer reports if the file is really used. */
async function readInside(home: string, projectId: string, path: string): Promise<Buffer | undefined> {
  try {
    const at = place(home, projectId, path)
    existingFile(at)
    return await readFile(at.file)
  } catch (error) {
    if (error instanceof MusterError && error.code !== 'limit') return undefined
    throw error
  }
}

/** The project's choices over the user's. */
async function lookFor(home: string, projectId: string | undefined, name: string): Promise<Materials> {
  const own = readLook(home, projectId)
  const style = { ...readLook(home), ...own }
  const copyOf = (key: LookFile): Promise<Buffer> => readFile(join(folderOf(home, own[key] && projectId), key))
  const template = TEMPLATES[formatOf(name)]
  return {
    style,
    logo: style.logo ? { name: style.logo, bytes: await copyOf('logo') } : undefined,
    template: template && style[template] ? await copyOf(template) : undefined,
    files: new Map(),
  }
}
