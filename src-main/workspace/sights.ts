// A project's files as pictures, for models that see.
import { count } from '../contract/format.ts'
import { fitPicture, readPicture, renderPages } from '../documents/documents.ts'
import { factsOf, formatOf } from '../documents/formats.ts'
import { pagedFormatOf, pageNoun } from '../documents/render/paged.ts'
import type { Illustrated, PictureSource } from '../documents/types.ts'
import { cleanPath } from './paths.ts'
import type { Author, Workspace } from './types.ts'

/** An opening shows no more attached pictures than this, since every request of its job pays for them. */
const MOST_ATTACHED = 8
const OVERVIEW_PAGES = 16
/** Body text is just legible at these widths, for about 800 tokens a page. */
const OVERVIEW_WIDTH = { page: 660, slide: 960 }

export const CITING_PICTURES =
  'Cite what only a picture shows with that word: <file name>, p. <page, if it has pages>, picture: "<what it shows>".'

/** An SVG file is a picture too, but it reads better as its text. */
export function isRaster(path: string): boolean {
  const { kind, binary } = factsOf(formatOf(path))
  return kind === 'picture' && binary === true
}

export async function pictureAt(workspace: Workspace, projectId: string, path: string): Promise<PictureSource> {
  const picture = await readPicture(await workspace.locate(projectId, path), cleanPath(path))
  // A damaged picture must fail here, before it is noted as seen.
  await fitPicture(picture, 1000)
  return picture
}

/** The pictures among attached files, unless there are too many. A file that is gone or damaged is passed over. */
export async function attachedPictures(
  workspace: Workspace,
  projectId: string,
  paths: string[],
): Promise<PictureSource[]> {
  const rasters = paths.filter(isRaster)
  if (rasters.length > MOST_ATTACHED) return []
  const pictures = await Promise.all(rasters.map((path) => pictureAt(workspace, projectId, path).catch(() => [])))
  return pictures.flat()
}

/** Notes for the receipt, and for the check of citations, that a job was shown a file's pages or pictures. */
export function noteSeen(
  workspace: Workspace,
  projectId: string,
  path: string,
  reader: NonNullable<Author>,
  pages: number[] = [],
): void {
  workspace.noteRead(projectId, cleanPath(path), reader, { extent: { seen: pages } })
}

export async function pagePictures(
  file: string,
  path: string,
  request: { pages: number[]; width: number },
): Promise<{ count: number; pages: number[]; pictures: PictureSource[] }> {
  const { pictures, ...drawn } = await renderPages(file, path, request)
  return {
    ...drawn,
    pages: pictures.map(({ page }) => page),
    pictures: pictures.map(({ page, png }) => ({ label: `${pageNoun(path)} ${page} of ${path}`, bytes: png })),
  }
}

/** Small pictures of the first pages of these files. A file that cannot be drawn is passed over. */
export async function overview(files: { file: string; path: string }[]): Promise<Illustrated | undefined> {
  const pages = Array.from({ length: Math.max(1, OVERVIEW_PAGES / files.length) }, (_, at) => at + 1)
  const lines: string[] = []
  const pictures: PictureSource[] = []
  for (const { file, path } of files.slice(0, OVERVIEW_PAGES)) {
    const noun = pageNoun(path)
    const width = noun === 'slide' ? OVERVIEW_WIDTH.slide : OVERVIEW_WIDTH.page
    const drawn = await pagePictures(file, path, { pages, width }).catch(() => undefined)
    if (!drawn) continue
    const rest = drawn.count > pages.length ? ` Those after ${noun} ${pages.length} are not shown here.` : ''
    lines.push(`${path} has ${count(drawn.count, noun)}.${rest}`)
    pictures.push(...drawn.pictures)
  }
  return pictures.length > 0 ? { text: lines.join('\n'), pictures } : undefined
}

/** The overview of those of a project's files that have pages. */
export async function overviewOf(
  workspace: Workspace,
  projectId: string,
  paths: string[],
): Promise<Illustrated | undefined> {
  const located = paths
    .filter(pagedFormatOf)
    .map(async (path) => ({ path, file: await workspace.locate(projectId, path) }))
  return located.length > 0 ? overview(await Promise.all(located)) : undefined
}
