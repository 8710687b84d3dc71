// A project's files as pictures, for models that see.
import { readPicture, renderPages } from '../documents/documents.ts'
import { factsOf, formatOf } from '../documents/formats.ts'
import { pageNoun } from '../documents/render/paged.ts'
import type { PictureSource } from '../documents/types.ts'
import { cleanPath } from './paths.ts'
import type { Author, Workspace } from './types.ts'

/** An opening shows no more attached pictures than this, since every request of its job pays for them. */
const MOST_ATTACHED = 8

export const CITING_PICTURES =
  'Cite what only a picture shows with that word: <file name>, p. <page, if it has pages>, picture: "<what it shows>".'

/** An SVG file is a picture too, but it reads better as its text. */
export function isRaster(path: string): boolean {
  const { kind, binary } = factsOf(formatOf(path))
  return kind === 'picture' && binary === true
}

export async function pictureAt(workspace: Workspace, projectId: string, path: string): Promise<PictureSource> {
  return readPicture(await workspace.locate(projectId, path), cleanPath(path))
}

/** The pictures among attached files, unless there are too many. A file that is gone is passed over. */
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
  const { count, pictures } = await renderPages(file, path, request)
  return {
    count,
    pages: pictures.map(({ page }) => page),
    pictures: pictures.map(({ page, png }) => ({ label: `${pageNoun(path)} ${page} of ${path}`, bytes: png })),
  }
}
