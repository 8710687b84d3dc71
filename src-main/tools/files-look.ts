import { z } from 'zod'
import { MusterError } from '../contract/errors.ts'
import { count } from '../contract/format.ts'
import { readEnclosedPictures } from '../documents/documents.ts'
import { kindOf } from '../documents/formats.ts'
import { pagedFormatOf, pageNoun } from '../documents/render/paged.ts'
import type { PictureSource } from '../documents/types.ts'
import { cleanPath } from '../workspace/paths.ts'
import { CITING_PICTURES, noteSeen, pagePictures, pictureAt } from '../workspace/sights.ts'
import type { Workspace } from '../workspace/types.ts'
import { authorOf, defineTool, type Tool } from './tool.ts'

const MOST_AT_ONCE = 6
const FIRST = [1, 2, 3]
const WIDTH = { page: 1400, zoomed: 3000 }

const numbers = z.array(z.int().min(1)).min(1).max(MOST_AT_ONCE).optional()
const percent = z.number().min(0).max(100)
const input = z.object({
  path: z.string().min(1).max(4000),
  pages: numbers,
  pictures: numbers,
  zoom: z
    .object({ left: percent, top: percent, right: percent, bottom: percent })
    .refine(
      ({ left, top, right, bottom }) => right - left > 1 && bottom - top > 1,
      'must span more than 1 percent each way',
    )
    .optional(),
})

interface Found {
  /** How many of them the file has, as in "12 pages". */
  has?: string
  pages?: number[]
  pictures: PictureSource[]
}

export function filesLook(workspace: Workspace): Tool {
  async function find(projectId: string, { path, pages, pictures, zoom }: z.infer<typeof input>): Promise<Found> {
    if (kindOf(path) === 'picture') {
      const picture = await pictureAt(workspace, projectId, path)
      const frames = pages?.map((frame) => ({ ...picture, frame, label: `page ${frame} of ${path}` }))
      return { pictures: frames ?? [picture] }
    }
    const file = await workspace.locate(projectId, path)
    const format = pagedFormatOf(path)
    // A PDF cuts its pictures into strips and masks, so they are seen on their pages.
    if (format === 'pdf' || (format && !pictures)) {
      const drawn = await pagePictures(file, path, { pages: pages ?? FIRST, width: WIDTH[zoom ? 'zoomed' : 'page'] })
      return { ...drawn, has: count(drawn.count, pageNoun(path)) }
    }
    const held = await readEnclosedPictures(file, path, pictures ?? FIRST)
    return {
      has: `${count(held.count, 'picture')} that can be shown${format ? '' : ', and no pages that can be drawn'}`,
      pictures: held.pictures.map(({ number, name, bytes }) => ({
        label: `picture ${number} in ${path} (${name})`,
        bytes,
      })),
    }
  }

  return defineTool({
    name: 'files_look',
    description:
      'See a picture, `pages` of a .pdf, .docx or .pptx, or the `pictures` inside a document or mail, counted from 1. Use it for charts and scans, and where a text says (Picture). `zoom` enlarges a part, in percent. Pictures soon leave your view, so note what you need.',
    input,
    effect: 'read',
    needsSight: true,
    describe: ({ path }) => `Looked at ${path}`,
    async run(request, context) {
      const path = cleanPath(request.path)
      const { has, pages, pictures } = await find(context.projectId, { ...request, path })
      // A part has a label of its own, since a newer picture takes the place of one with the same label.
      const part = request.zoom ? ` (zoom ${Object.values(request.zoom).join(' ')})` : ''
      const size = has && `${path} has ${has}.`
      if (pictures.length === 0) throw new MusterError('not_found', `There is nothing to show. ${size}`)
      if (context.sight === 'sees') noteSeen(workspace, context.projectId, path, authorOf(context), pages)
      return {
        text: [size || `This is ${path}.`, path.startsWith('inputs/') && CITING_PICTURES].filter(Boolean).join('\n'),
        pictures: pictures.map((picture) => ({ ...picture, zoom: request.zoom, label: picture.label + part })),
        summary: pages && `Looked at ${path}, ${pageNoun(path)}${pages.length > 1 ? 's' : ''} ${pages.join(', ')}`,
      }
    },
  })
}
