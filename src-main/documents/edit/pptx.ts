import type { Written } from '../types.ts'
import { DRAWING, openPackage } from '../write/office/package.ts'
import { xml } from '../write/office/xml.ts'
import type { Revision, TextEdit } from './revision.ts'
import { arrangeSlides, slidePaths } from './slide-order.ts'
import { applyEdits } from './text/edits.ts'
import type { Dialect } from './text/paragraphs.ts'
import { openParts } from './text/parts.ts'
import { childAt, copyOf, elementsIn, make, type Node, put, putBeside, remove, setAttribute } from './text/tree.ts'

const DIALECT: Dialect = {
  makeRuns(paragraph, model, text, isBold) {
    const like = model ? childAt(model, 'rPr') : childAt(paragraph, 'endParaRPr')
    return text
      .split(/(\n)/)
      .filter(Boolean)
      .map((piece) => {
        const settings = like ? copyOf(like) : make(xml`<a:rPr/>`)
        settings.name = 'rPr'
        for (const tag of ['open', 'close'] as const) settings[tag] = settings[tag].replace('endParaRPr', 'rPr')
        if (isBold) setAttribute(settings, 'b', 1)
        return put(make(piece === '\n' ? xml`<a:br/>` : xml`<a:r><a:t>${piece}</a:t></a:r>`), [settings], 0)
      })
  },
  addRuns(paragraph, runs, neighbour) {
    const end = childAt(paragraph, 'endParaRPr')
    if (neighbour) putBeside(neighbour.run, neighbour.side, ...runs)
    else if (end) putBeside(end, 'before', ...runs)
    else put(paragraph, runs)
  },
  removeRun: remove,
  makeParagraph: (model) =>
    put(
      make(xml`<a:p/>`),
      elementsIn(model)
        .filter(({ name }) => /^(?:pPr|endParaRPr)$/.test(name))
        .map(copyOf),
    ),
  removeParagraph: removeUnlessOnly,
  removeRow: removeUnlessOnly,
  levelOf: () => 0,
  // A bullet may come from the layout or the master, so only a paragraph that turns it off has none for certain.
  isListed: (paragraph) => !childAt(paragraph, 'pPr', 'buNone'),
}

/** A shape needs a paragraph, and a table a row. */
function removeUnlessOnly(block: Node): void {
  if (elementsIn(block.parent).some((other) => other !== block && other.name === block.name)) remove(block)
}

/** Puts a deck's slides in a new order, and then changes their text and notes. */
export function editPptx(bytes: Uint8Array, { edits = [], slides: order }: Revision): Written {
  const file = openPackage(bytes)
  const parts = openParts(file, 'a', DRAWING)
  if (order) arrangeSlides(file, parts, order)
  const slides = slidePaths(file, parts)

  function partsFor({ slide }: TextEdit): Node[] {
    if (slide && slide > slides.length) throw new RangeError(`There is no slide ${slide}.`)
    const paths = slide ? slides.slice(slide - 1, slide) : slides
    return paths.flatMap((path) => [path, ...parts.linked(path, 'notesSlide')]).map(parts.rootOf)
  }
  function comment(): never {
    throw new RangeError('Only a Word file takes comments.')
  }
  applyEdits({ dialect: DIALECT, partsFor, comment }, edits)
  return { bytes: parts.save(), remarks: [], pages: slides.length }
}
