import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'
import { z } from 'zod'
import { explain, toErrorShape } from '../contract/errors.ts'
import { clip, count, escapeRegExp, oneLine } from '../contract/format.ts'
import { describeRange, isPlainUtf8 } from '../documents/documents.ts'
import { kindOf } from '../documents/formats.ts'
import type { DocumentText } from '../documents/types.ts'
import { cautionsOf } from '../workspace/extent.ts'
import { isUnder } from '../workspace/paths.ts'
import { isParsed } from '../workspace/text.ts'
import type { Workspace } from '../workspace/types.ts'
import { page, pageOffset } from './page.ts'
import { authorOf, defineTool, type Tool } from './tool.ts'

const MOST_MATCHES = 500
const MOST_NAMED = 30
const CONTEXT_CHARS = 100
/** Anything larger is read without blocking. */
const SMALL_FILE_BYTES = 2_000_000
const SLICE_MS = 10
const ALIKE = [/\s+/, /['‘’]/, /["“”]/, /\\?\*/]

/** In a document, a phrase may run across lines, be partly in bold, or have typographic quotes. */
function patternFor(query: string): RegExp {
  const signs = Array.from(
    oneLine(query).normalize(),
    (sign) => ALIKE.find((kind) => kind.test(sign))?.source ?? escapeRegExp(sign),
  )
  // Optional stars between the query's own would make the search backtrack.
  return new RegExp(signs.join(/[*~]/.test(query) ? '' : String.raw`[*~]{0,3}`), 'gi')
}

/** One line for each line of the text that matches, with the offset that `files_read` takes. */
function* matchesIn(path: string, document: DocumentText, pattern: RegExp): Generator<string> {
  const { text } = document
  let [line, lineStart, lineEnd] = [1, 0, text.indexOf('\n')]
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    while (lineEnd !== -1 && lineEnd < match.index) {
      line++
      lineStart = lineEnd + 1
      lineEnd = text.indexOf('\n', lineStart)
    }
    const from = Math.max(lineStart, match.index - CONTEXT_CHARS)
    const after = text.slice(pattern.lastIndex, pattern.lastIndex + CONTEXT_CHARS)
    const to = pattern.lastIndex + after.search(/\n|$/)
    const where = describeRange(document, match.index, match.index + 1) ?? `line ${line}`
    const isRecognised = document.parts.findLast(({ start }) => start <= from)?.recognised
    pattern.lastIndex = to
    yield `${path}, ${where}${isRecognised ? ' (recognised text)' : ''}, offset ${from}: ${oneLine(text.slice(from, to)).toWellFormed()}`
  }
}

export function filesSearch(workspace: Workspace): Tool {
  return defineTool({
    name: 'files_search',
    description:
      'Find a word or phrase, in any letter case, in the names and text of all files or of those under `path`.',
    input: z.object({
      query: z.string().trim().min(1).max(500),
      path: z.string().max(4000).optional(),
      offset: pageOffset,
    }),
    effect: 'read',
    describe: ({ query }) => `Searched the files for "${clip(query, 100)}"`,
    async run({ query, path: under, offset = 0 }, context) {
      const { projectId, pageChars, abort } = context
      const pattern = patternFor(query)
      const root = workspace.folder(projectId)
      const files = await workspace.list(projectId, under)
      const found: string[] = []
      const skipped: string[] = []
      const [gaps, scans, pictured]: [string[], string[], string[]] = [[], [], []]

      let sliceEnd = performance.now() + SLICE_MS
      for (const { path, bytes } of files) {
        if (found.length >= MOST_MATCHES) break
        if (performance.now() > sliceEnd) {
          await breathe(undefined, { signal: abort })
          sliceEnd = performance.now() + SLICE_MS
        }
        if (path.normalize().search(pattern) !== -1) found.push(`${path}: its name matches`)
        // A repository's pictures are icons by the hundred, and recognising them would take minutes.
        if (isUnder(path, 'repo') && kindOf(path) === 'picture' && isParsed(path)) {
          skipped.push(`Not searched: ${path} is a picture.`)
          continue
        }
        try {
          const content = isParsed(path) || bytes > SMALL_FILE_BYTES ? undefined : readFileSync(join(root, path))
          const document: DocumentText =
            content && isPlainUtf8(content)
              ? { text: content.toString(), parts: [] }
              : await workspace.read(projectId, path, null)
          const unreadable = document.parts.filter((part) => part.unreadable)
          if (unreadable[0]) {
            const names = unreadable.map(({ kind, name }) => `${kind} ${name}`).join(', ')
            gaps.push(`Not searched: ${path}, ${clip(names, 200)}. ${unreadable[0].unreadable}`)
          }
          if (document.parts.some((part) => part.recognised)) scans.push(path)
          else if (document.text.includes('(Picture')) pictured.push(path)
          const before = found.length
          for (const match of matchesIn(path, document, pattern)) if (found.push(match) >= MOST_MATCHES) break
          const extent = { searched: true, cautions: cautionsOf(document.parts) }
          if (found.length > before) workspace.noteRead(projectId, path, authorOf(context), { extent })
        } catch (error) {
          skipped.push(`Not searched: ${explain(error)}`)
          workspace.noteRead(projectId, path, authorOf(context), { cause: toErrorShape(error).message })
        }
      }

      const searched = files.length - skipped.length
      const listed = (lead: string, paths: string[]): string[] =>
        paths.length > 0 ? [`${lead}: ${clip(paths.join(', '), 300)}`] : []
      const notes = [
        ...skipped.slice(0, MOST_NAMED),
        ...(skipped.length > MOST_NAMED ? [`Not searched: ${count(skipped.length - MOST_NAMED, 'more file')}.`] : []),
        ...gaps,
        ...listed('Searched as recognised text, in which a word may be misspelt', scans),
        ...listed('Their pictures were not searched', pictured),
      ]
      if (found.length === 0) found.push(`Nothing matches in ${count(searched, 'file')}.`)
      if (found.length >= MOST_MATCHES) found.unshift(`These are the first ${MOST_MATCHES} matches. Narrow the search.`)
      return { text: page([...found, ...notes].join('\n'), offset, pageChars) }
    },
  })
}
