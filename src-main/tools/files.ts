import { z } from 'zod'
import { MusterError } from '../contract/errors.ts'
import { count } from '../contract/format.ts'
import { describeRange } from '../documents/documents.ts'
import { revisionSchema } from '../documents/edit/revision.ts'
import { GUIDES } from '../documents/guides/guides.ts'
import type { DocumentText } from '../documents/types.ts'
import type { Stretch } from '../workspace/extent.ts'
import { cleanPath, isUnder } from '../workspace/paths.ts'
import { CITING_PICTURES, isRaster, noteSeen, pictureAt } from '../workspace/sights.ts'
import type { Origin, Workspace } from '../workspace/types.ts'
import { createDrafts } from './drafts.ts'
import { filesLook } from './files-look.ts'
import { filesSearch } from './files-search.ts'
import { page, pageEnd, pageOffset } from './page.ts'
import { replaceEach } from './replace.ts'
import { editScript } from './run-js/edit-script.ts'
import { authorOf, defineTool, type Tool } from './tool.ts'
import { afterWrite, target } from './writing.ts'

const path = z.string().min(1).max(4000)
const replacement = z.object({ old: z.string().min(1), new: z.string(), all: z.boolean().optional() })
const FLAT_LIST_LIMIT = 200
const READ_BACK: Partial<Record<Origin, string>> = {
  markdown: '[This is the file as it opens. For the Markdown that files_edit changes, read it with source: true.]\n',
  script: '[This is the file as it opens. For the script that files_edit changes, read it with source: true.]\n',
}

/** Every file of a small tree; of a large one, the top level with a count for each folder. */
function listing(files: { path: string; bytes: number }[]): string {
  const line = (file: (typeof files)[number]): string => `${file.path} (${count(file.bytes, 'byte')})`
  if (files.length <= FLAT_LIST_LIMIT) return files.map(line).join('\n')
  // The paths are sorted, so what the first and the last have in common, all have.
  const [first = [], last = []] = [files[0], files.at(-1)].map((file) => file?.path.split('/'))
  const depth = first.findIndex((name, index) => name !== last[index]) + 1
  const groups = Map.groupBy(files, (file) => file.path.split('/', depth).join('/'))
  return Array.from(groups, ([name, [file, ...rest]]) =>
    file && rest.length === 0 ? line(file) : `${name}/ (${count(rest.length + 1, 'file')})`,
  ).join('\n')
}

export function fileTools(workspace: Workspace): Tool[] {
  const drafts = createDrafts(workspace)
  return [
    defineTool({
      name: 'files_list',
      description: "List the project's files, or those in one folder. The user's files are in inputs/.",
      input: z.object({ path: z.string().max(4000).optional(), offset: pageOffset }),
      effect: 'read',
      describe: ({ path }) => (path && path !== '.' ? `Listed ${path}` : 'Listed the files'),
      async run({ path, offset = 0 }, { projectId, pageChars }) {
        const files = await workspace.list(projectId, path)
        return { text: files.length > 0 ? page(listing(files), offset, pageChars) : 'There are no files here.' }
      },
    }),
    defineTool({
      name: 'files_read',
      description:
        'Read any file as text: documents, tables, slides, mail, scans and photos. A long one comes in parts.',
      input: z.object({ path, offset: pageOffset, source: z.boolean().optional() }),
      effect: 'read',
      describe: ({ path }) => `Read ${path}`,
      async run({ path, offset = 0, source }, context) {
        const { projectId } = context
        const hint =
          (!source && !isUnder(cleanPath(path), 'inputs') && READ_BACK[workspace.originOf(projectId, path)]) || ''
        const room = context.pageChars - hint.length
        const shown = ({ text }: DocumentText): Stretch => [offset, pageEnd(text, offset, room)]
        const document = await workspace.read(projectId, path, authorOf(context), { source, shown })
        const range = describeRange(document, ...shown(document))
        const text = hint + (page(document.text, offset, room) || 'The file is empty.')
        if (!isRaster(path) || offset > 0) return { text, summary: range && `Read ${path}, ${range}` }
        const pictures = [await pictureAt(workspace, projectId, path)]
        if (context.sight !== 'sees') return { text, pictures }
        noteSeen(workspace, projectId, path, authorOf(context))
        return { text: text + CITING_PICTURES, pictures }
      },
    }),
    defineTool({
      name: 'files_write',
      description:
        'Create or replace a file. For .docx, .pdf, .pptx and .xlsx give Markdown, as the guide to that format shows.',
      input: z.object({ path, content: z.string() }),
      effect: 'write',
      describe: ({ path }) => `Wrote ${path}`,
      async run({ path, content }, context) {
        const report = await drafts.write(target(path, context), content)
        return { text: afterWrite(`Wrote ${cleanPath(path)} (${count(content.length, 'character')}).`, path, report) }
      },
    }),
    defineTool({
      name: 'files_append',
      description:
        'Add `content`, exactly as given, to the end of a file written here. Use it to write a very long file in parts.',
      input: z.object({ path, content: z.string() }),
      effect: 'write',
      describe: ({ path }) => `Appended to ${path}`,
      async run({ path, content }, context) {
        const report = await drafts.edit(target(path, context), (text) => text + content)
        return {
          text: afterWrite(`Appended ${count(content.length, 'character')} to ${cleanPath(path)}.`, path, report),
        }
      },
    }),
    defineTool({
      name: 'files_edit',
      description:
        'Replace the exact text `old`, which must occur once unless `all` is true, with `new`. Put further edits in `more`. In a document written here it edits the Markdown or the script that made it.',
      input: z.object({ path, ...replacement.shape, more: z.array(replacement).max(100).optional() }),
      effect: 'write',
      describe: ({ path }) => `Edited ${path}`,
      async run({ path, more = [], ...edit }, context) {
        const edits = [edit, ...more]
        const to = target(path, context)
        const origin = workspace.originOf(to.projectId, path)
        const rerun = origin === 'script' && (await editScript(workspace, path, edits, context))
        if (rerun) return rerun
        const report = await (origin === 'bytes'
          ? workspace.revise(to, { edits })
          : drafts.edit(to, (text) => replaceEach(text, edits)))
        return { text: afterWrite(`Edited ${cleanPath(path)}.`, path, report) }
      },
    }),
    defineTool({
      name: 'files_revise',
      description:
        'Change the user\'s own .docx (tracked changes, comments), .pptx, .xlsx or PDF form on a copy, with all else intact. It copies `from` to `path`, or changes `path` itself. The guide "revise" shows how.',
      input: z.object({ path, from: path.optional(), ...revisionSchema.shape }),
      effect: 'write',
      describe: ({ path, from }) => (from ? `Revised ${from} as ${path}` : `Revised ${path}`),
      async run({ path, from, ...revision }, context) {
        if (![revision.edits, revision.slides, revision.values, revision.sheets].some((changes) => changes?.length))
          throw new MusterError('invalid', 'No change was given.', 'Give edits, slides, values or sheets.')
        const report = await workspace.revise(target(path, context), revision, from)
        return { text: afterWrite(`Revised ${cleanPath(path)}.`, path, report) }
      },
    }),
    defineTool({
      name: 'files_guide',
      description: 'Read how to write a well laid out file of this format, unless you were already given its guide.',
      input: z.object({ format: z.enum(Object.keys(GUIDES) as (keyof typeof GUIDES)[]) }),
      effect: 'read',
      describe: ({ format }) => `Read the guide "${format}"`,
      run: ({ format }) => ({ text: GUIDES[format] }),
    }),
    filesLook(workspace),
    filesSearch(workspace),
  ]
}
