import type { Written } from '../types.ts'
import { OFFICE, openPackage } from '../write/office/package.ts'
import { type Xml, xml } from '../write/office/xml.ts'
import type { Revision } from './revision.ts'
import { applyEdits, type Match } from './text/edits.ts'
import { runsBetween } from './text/paragraphs.ts'
import { openParts } from './text/parts.ts'
import { attributeOf, elementsIn, enclosing, findAll, make, type Node, put, putBeside, remove } from './text/tree.ts'
import { AUTHOR, isOwnChange, wordDialect } from './word-dialect.ts'

const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main'

/** Changes a Word file's text, as tracked changes or outright, and adds comments. */
export function editDocx(bytes: Uint8Array, { edits = [], track, isUsers }: Revision): Written {
  const file = openPackage(bytes)
  const { main, rootOf, linked, save } = openParts(file, 'w', WORD)
  const stories = [main, ...linked(main, 'footnotes', 'endnotes', 'header', 'footer')].map(rootOf)
  const inStories = (...names: string[]): Node[] => stories.flatMap((story) => findAll(story, ...names))

  // Tracked changes, comments and bookmarks share one range of ids.
  let lastId = 0
  for (const path of [main, ...linked(main, 'footnotes', 'endnotes', 'header', 'footer', 'comments')])
    for (const [, id] of file.text(path).matchAll(/:id="(\d{1,9})"/g)) lastId = Math.max(lastId, Number(id))
  const date = new Date().toISOString().replace(/\.\d+/, '')
  const stamp = (): Xml => xml` w:id="${++lastId}" w:author="${AUTHOR}" w:date="${date}"`

  const oldComments = linked(main, 'comments').map(rootOf).flatMap(elementsIn)
  const isTracked = track ?? (isUsers === true || [...inStories('ins', 'del'), ...oldComments].some(isOwnChange))
  const dialect = wordDialect({
    styles: linked(main, 'styles').map(rootOf)[0],
    isTracked,
    stamp,
    removeNote(mark) {
      const notes = inStories(mark.name.replace('Reference', ''))
      remove(notes.find((note) => attributeOf(note, 'id') === attributeOf(mark, 'id')))
    },
  })

  function comments(): Node {
    if (linked(main, 'comments').length === 0) {
      const path = '/word/comments.xml'
      file.put(path, xml`<w:comments xmlns:w="${WORD}"/>`, `${OFFICE}.wordprocessingml.comments+xml`)
      file.link(main, 'comments', path)
    }
    return rootOf(linked(main, 'comments')[0] ?? '')
  }

  function comment({ paragraphs, from, to }: Match, text: string): void {
    const runs = paragraphs.flatMap((paragraph, index) =>
      runsBetween(dialect, paragraph, index === 0 ? from : 0, index === paragraphs.length - 1 ? to : Infinity),
    )
    const [first, last] = [runs[0], runs.at(-1)]
    if (!first || !last || ['hdr', 'ftr', 'txbxContent'].some((name) => enclosing(first, name)))
      throw new RangeError('Word allows no comment on a header, a footer, a text box or an empty row.')
    const lines = text.split(/\n+/).map((line) => xml`<w:p><w:r><w:t xml:space="preserve">${line}</w:t></w:r></w:p>`)
    put(comments(), [make(xml`<w:comment${stamp()} w:initials="M">${lines}</w:comment>`)])
    putBeside(first, 'before', make(xml`<w:commentRangeStart w:id="${lastId}"/>`))
    // The comment must outlast a tracked insertion that it is about.
    const end = last.parent?.name === 'ins' ? last.parent : last
    putBeside(
      end,
      'after',
      ...elementsIn(
        make(xml`<w:p><w:commentRangeEnd w:id="${lastId}"/><w:r><w:commentReference w:id="${lastId}"/></w:r></w:p>`),
      ),
    )
  }

  applyEdits({ dialect, partsFor: () => stories, comment }, edits)
  const hasChanges = edits.some((edit) => edit.new !== undefined)
  return { bytes: save(), remarks: hasChanges ? [`The changes are ${isTracked ? '' : 'not '}tracked.`] : [] }
}
