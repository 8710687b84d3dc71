// Word 97, RTF and OpenDocument text and slides, through a library that parses them all.
import { type Block, type Document, formatFromBytes, type Inline, type List, toDocument } from '@firecrawl/anydoc'
import { OverLimit } from '../../limits.ts'
import type { Parsed, Span } from '../../types.ts'
import { spell } from '../docx-numbering.ts'
import { readHtml } from '../html.ts'
import { aside, joinBlocks, picture, writeSpans, writeTable } from '../markdown.ts'
import { passwordProtected } from '../office.ts'
import { joinSlides, type Slide } from '../parts.ts'
import { HIDDEN_SLIDE, NEW_SLIDE, prepare } from './prepare.ts'

export async function readConverted(bytes: Buffer, name: string): Promise<Parsed> {
  const format = formatFromBytes(bytes)
  // Many programs export a web page under a Word name.
  if (!format && /^\W*<(?:!doctype|html)/i.test(bytes.toString('latin1', 0, 100))) return readHtml(bytes, name)
  const parse = (content: Uint8Array): Promise<Document> =>
    toDocument(content, format).catch((error: { code?: string }) => {
      if (error.code === 'resourceLimit') throw new OverLimit('is too large or too deeply nested to read')
      throw error.code === 'encrypted' ? passwordProtected(name) : error
    })
  const { plain, marked, asides = [] } = prepare(bytes, name, String(format))
  const document = await parse(plain)
  const signs = marked ? textsOf(await parse(marked)) : []
  const write = createWriter(document, signs)
  if (String(format) === 'odp') return joinSlides(slidesOf(document.blocks, write))
  const notes = document.notes.map(({ blocks }, at) => `[^${at + 1}]: ${write(blocks).join(' ')}`)
  const remarks = new Set<string>()
  for (const { label, content } of asides) {
    const inner = typeof content === 'string' ? content : await parse(content)
    remarks.add(aside(label, typeof inner === 'string' ? inner : createWriter(inner, [])(inner.blocks).join(' ')))
  }
  return { text: `${joinBlocks([...write(document.blocks), ...notes, ...remarks])}\n`, parts: [] }
}

/** Every run of text, in the order of the document. */
function textsOf(part: unknown, found: Inline[] = []): Inline[] {
  if (typeof part !== 'object' || !part || part instanceof Uint8Array) return found
  if ('style' in part && 'text' in part) found.push(part as Inline)
  else for (const inner of Object.values(part)) textsOf(inner, found)
  return found
}

/** `signs` are the runs of the marked copy, in which hidden text is struck and raised text is italic. */
function createWriter(document: Document, signs: Inline[]): (blocks: Block[]) => string[] {
  const styles = signs.flatMap(({ text = '', style }) => Array.from(text, () => style)).values()
  const runs = textsOf(document)
  const isAligned = runs.map(({ text }) => text).join('') === signs.map(({ text }) => text).join('')
  const spans = new Map(
    runs.map((run): [Inline, Span[]] => {
      const { text = '', style } = run
      if (!isAligned) return [run, [{ text, ...style }]]
      const letters = Array.from(text, (letter) => {
        const sign = styles.next().value
        return {
          text: letter,
          ...style,
          hidden: sign?.strike && !style?.strike,
          raised: sign?.italic && !style?.italic,
        }
      })
      return [run, letters]
    }),
  )
  const noteNumbers = new Map(document.notes.map(({ id }, at) => [id, at + 1]))

  function spansOf(inline: Inline): Span[] {
    const { kind, content = [], target, alt, noteId = '' } = inline
    const link = String(target?.kind) === 'external' ? target?.value : undefined
    const signsByKind: Record<string, string> = {
      image: picture(alt),
      noteRef: `[^${noteNumbers.get(noteId)}]`,
      lineBreak: '\n',
    }
    const own = spans.get(inline) ?? [{ text: signsByKind[kind] ?? '' }]
    return [...own, ...content.flatMap(spansOf).map((span) => ({ ...span, link }))]
  }

  function listText({ items, marker, start }: List): string {
    return items
      .map(({ blocks, markerLabel }, at) => {
        const mark = `${markerLabel ?? labelOf(marker, start + at)} `
        return (
          mark +
          write(blocks)
            .join('\n')
            .replaceAll('\n', `\n${' '.repeat(mark.length)}`)
        )
      })
      .join('\n')
  }

  function write(blocks: Block[]): string[] {
    return blocks.flatMap(({ level, content, list, table, blocks: quoted, text = '' }) => {
      if (list) return listText(list)
      if (quoted) return write(quoted).join('\n').replaceAll(/^/gm, '> ')
      const grid = table?.grid.map((row) => row.map(({ cell }) => write(cell?.blocks ?? [])))
      if (grid) return grid.every((row) => row.length < 2) ? grid.flat(2) : writeTable(grid)
      const line = content ? writeSpans(content.flatMap(spansOf)) : text
      return line ? `${level ? `${'#'.repeat(level)} ` : ''}${line}` : []
    })
  }
  return write
}

function labelOf(marker: string, number: number): string {
  return marker === 'bullet' ? '-' : `${spell(number, marker.replace('Alpha', 'Letter'))}.`
}

/** The library gives a slide's notes as a quotation. */
function slidesOf(blocks: Block[], write: (blocks: Block[]) => string[]): Slide[] {
  const slides: Slide[] = []
  for (const block of blocks) {
    const texts = write(block.blocks ?? [block])
    const slide = slides.at(-1)
    if (texts[0] === NEW_SLIDE || texts[0] === HIDDEN_SLIDE)
      slides.push({ blocks: [], notes: '', isHidden: texts[0] === HIDDEN_SLIDE })
    else if (slide && block.blocks) slide.notes = texts.join('\n')
    else slide?.blocks.push(...texts)
  }
  return slides
}
