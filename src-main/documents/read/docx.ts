import type { Parsed, Span } from '../types.ts'
import { createNumbering } from './docx-numbering.ts'
import { spansOf, type Surroundings } from './docx-text.ts'
import { aside, joinBlocks, writeSpans, writeTable } from './markdown.ts'
import { type OfficePart, openOffice } from './office.ts'
import { all, child, type Element, isTrue, textIn, valueAt } from './xml.ts'

/** Styles can be based on each other in a circle. */
const STYLE_DEPTH = 20

export function readDocx(bytes: Buffer, name: string): Parsed {
  const main = openOffice(bytes, name)
  const document = main.tree()
  if (!child(document, 'body')) throw new Error('The document has no body.')

  const index = (type: string, tag: string, key: string): Map<string | undefined, Element> =>
    new Map(all(main.related(type)[0]?.tree(), tag).map((one) => [one.attributes[key], one]))
  const styles = index('styles', 'style', 'styleId')
  const notes = { footnotes: index('footnotes', 'footnote', 'id'), endnotes: index('endnotes', 'endnote', 'id') }
  const cited: { type: keyof typeof notes; id: string | undefined }[] = []
  const shared: Shared = {
    numberOf: createNumbering(main.related('numbering')[0]?.tree()),
    comments: index('comments', 'comment', 'id'),
    said: [],
    commented: new Map(),
    cite: ({ name, attributes: { id } }) =>
      cited.push({ type: name === 'footnoteReference' ? 'footnotes' : 'endnotes', id }),
    styled(styleId, ...path) {
      for (let style = styles.get(styleId), depth = 0; style && depth < STYLE_DEPTH; depth++) {
        const found = child(style, ...path)
        if (found) return found
        style = styles.get(valueAt(style, 'basedOn'))
      }
      return undefined
    },
  }
  const read = (part: OfficePart | undefined, parent: Element | undefined): string[] =>
    blocksOf(parent, part ?? main, shared)

  const blocks = read(main, document)
  const noteParts = { footnotes: main.related('footnotes')[0], endnotes: main.related('endnotes')[0] }
  const footnotes = cited.map(
    ({ type, id }, at) => `[^${at + 1}]: ${read(noteParts[type], notes[type].get(id)).join(' ')}`,
  )
  const margins = ['header', 'footer'].flatMap((type) =>
    main.related(type).map((part) => aside(`Page ${type}`, read(part, part.tree()).join(' '))),
  )
  return { text: `${joinBlocks([...blocks, ...footnotes, ...new Set(margins)])}\n`, parts: [] }
}

type Shared = Omit<Surroundings, 'part' | 'asides' | 'blocksOf' | 'isOnPaper'> & {
  numberOf: ReturnType<typeof createNumbering>
}

function blocksOf(top: Element | undefined, part: OfficePart, shared: Shared): string[] {
  const isOnPaper =
    top?.name === 'document' &&
    !child(top, 'background') &&
    !all(top, 'anchor').some(({ attributes }) => isTrue(attributes.behindDoc))
  const around: Surroundings = {
    ...shared,
    part,
    isOnPaper,
    asides: [],
    blocksOf: (inner) => blocksOf(inner, part, shared),
  }
  /** How many levels of a Markdown list are open. An item indented further than that would be code. */
  let openLevels = 0
  /** The start of a paragraph that runs on into the next. */
  const begun: Span[] = []

  function paragraph(element: Element, next: Element | undefined): string {
    for (const span of spansOf(element, around)) begun.push(span)
    const isDeleted = child(element, 'pPr', 'rPr', 'del') ?? child(element, 'pPr', 'rPr', 'moveFrom')
    const isInitial = /drop|margin/.test(child(element, 'pPr', 'framePr')?.attributes.dropCap ?? '')
    if ((isDeleted || isInitial) && next?.name === 'p') return ''
    const text = writeSpans(begun.splice(0))
    const styleId = valueAt(element, 'pPr', 'pStyle')
    const setting = (...path: string[]): string | undefined =>
      valueAt(child(element, 'pPr', ...path) ?? shared.styled(styleId, 'pPr', ...path))
    const [listId = '0', level] = [setting('numPr', 'numId'), Math.min(Number(setting('numPr', 'ilvl')) || 0, 8)]
    const label = listId === '0' || isDeleted ? '' : shared.numberOf(listId, level)
    if (!text) return ''

    const line = label ? `${label} ${text}` : text
    const [styleName, digit = 1] = /^(?:title|heading (\d))$/i.exec(valueAt(shared.styled(styleId, 'name')) ?? '') ?? []
    const rank = styleName ? Number(digit) : Number(setting('outlineLvl') ?? 9) + 1
    const isItem = rank > 9 && /^(?:-|\d+[.)])$/.test(label)
    const depth = isItem ? Math.min(level, openLevels) : 0
    openLevels = isItem ? depth + 1 : 0
    return rank <= 9 ? `${'#'.repeat(Math.min(rank, 6))} ${line.replaceAll('  \n', ' ')}` : '    '.repeat(depth) + line
  }

  function table(element: Element): string[] {
    const blanks = (count: string | undefined, less: number): string[][] =>
      Array.from({ length: Math.min(Number(count ?? 0) - less, 64) }, () => [])
    const wasOnPaper = around.isOnPaper
    around.isOnPaper = false
    const rows = all(element, 'tr').flatMap((row) => {
      const cells = all(row, 'tc').flatMap((cell) => [
        inside(cell, false),
        ...blanks(valueAt(cell, 'tcPr', 'gridSpan'), 1),
      ])
      return child(row, 'trPr', 'del') ? [] : [[...blanks(valueAt(row, 'trPr', 'gridBefore'), 0), ...cells]]
    })
    around.isOnPaper = wasOnPaper
    // A single column is a frame around ordinary text.
    if (rows.every((row) => row.length < 2)) return rows.flat(2)
    return [writeTable(rows)]
  }

  /** The asides of a table's cells wait for its end. */
  function inside(parent: Element | undefined, withAsides: boolean): string[] {
    return (parent?.children ?? []).flatMap((element, at, siblings) => {
      if (element.name === 'altChunk')
        return '(An embedded document, which is not read. Saving the file in Word merges it in.)'
      if (element.name === 'commentRangeStart') shared.commented.set(element.attributes.id, shared.said.length)
      if (element.name === 'AlternateContent')
        return inside(
          element.children.find((one) => textIn(one)),
          withAsides,
        )
      if (element.name !== 'p' && element.name !== 'tbl') return inside(element, withAsides)
      const blocks = element.name === 'p' ? [paragraph(element, siblings[at + 1])] : table(element)
      const asides = withAsides ? around.asides.splice(0) : []
      if (asides.length > 0 || element.name === 'tbl') openLevels = 0
      return blocks.concat(asides).filter(Boolean)
    })
  }

  return inside(top, true)
}
