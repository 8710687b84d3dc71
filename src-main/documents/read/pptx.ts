import { oneLine } from '../../contract/format.ts'
import type { Parsed, Span } from '../types.ts'
import { chartAsTable, wordsIn } from './drawings.ts'
import { hiddenText, joinBlocks, picture, writeSpans, writeTable } from './markdown.ts'
import { type OfficePart, openOffice } from './office.ts'
import { joinSlides } from './parts.ts'
import { all, child, type Element, isTrue, textIn } from './xml.ts'

const TITLES = ['title', 'ctrTitle']
/** A slide's number and date, and the small picture of a slide on its page of notes. */
const FURNITURE = ['sldNum', 'dt', 'sldImg']

export function readPptx(bytes: Buffer, name: string): Parsed {
  const main = openOffice(bytes, name)
  const deck = main.tree()
  if (deck.name !== 'presentation') throw new Error('The main part is not a presentation.')
  return joinSlides(
    all(child(deck, 'sldIdLst'), 'sldId').map(({ attributes }) => {
      const part = main.byId(attributes.id)
      if (!part) throw new Error('A slide is missing.')
      const slide = part.tree()
      const comments = part
        .related('comments')
        .flatMap((list) => all(list.tree(), 'cm'))
        .map((comment) => `> Comment: ${wordsIn(comment) || oneLine(textIn(comment, 'text'))}`)
      const notes = part.related('notesSlide').flatMap((page) =>
        all(page.tree(), 'sp')
          .filter((shape) => (placeholderOf(shape) ?? 'body') === 'body')
          .flatMap((shape) => linesOf(shape, page, false)),
      )
      return {
        blocks: [...shapesOf(child(slide, 'cSld', 'spTree'), part), ...comments],
        notes: notes.join('\n'),
        isHidden: !isTrue(slide.attributes.show ?? '1'),
      }
    }),
  )
}

/** What a shape stands for in the slide's layout. A placeholder without a type takes any content. */
function placeholderOf(shape: Element): string | undefined {
  const placeholder = child(shape.children[0], 'nvPr', 'ph')
  return placeholder && (placeholder.attributes.type ?? 'obj')
}

const isTitle = (shape: Element): boolean => TITLES.includes(placeholderOf(shape) ?? '')

/** The title comes first, and the rest in the order in which a screen reader takes it. */
function shapesOf(group: Element | undefined, part: OfficePart): string[] {
  const shapes = group?.children.toSorted((a, b) => Number(isTitle(b)) - Number(isTitle(a))) ?? []
  return shapes.map((shape) => {
    const text = FURNITURE.includes(placeholderOf(shape) ?? '') ? '' : shapeText(shape, part)
    return text && isTrue(child(shape.children[0], 'cNvPr')?.attributes.hidden) ? hiddenText(text) : text
  })
}

function shapeText(shape: Element, part: OfficePart): string {
  if (shape.name === 'grpSp') return joinBlocks(shapesOf(shape, part))
  if (shape.name === 'AlternateContent')
    return shape.children.map((version) => joinBlocks(shapesOf(version, part))).find(Boolean) ?? ''
  if (shape.name === 'pic') return picture(all(shape, 'cNvPr')[0]?.attributes.descr)
  if (shape.name === 'graphicFrame') return frameText(child(shape, 'graphic', 'graphicData')?.children[0], part)
  const lines = linesOf(shape, part, ['body', 'obj'].includes(placeholderOf(shape) ?? ''))
  return isTitle(shape) && lines.length > 0 ? `# ${oneLine(lines.join(' '))}` : lines.join('\n')
}

function frameText(content: Element | undefined, part: OfficePart): string {
  if (content?.name === 'chart') return chartAsTable(part.byId(content.attributes.id)?.tree())
  if (content?.name === 'relIds') return `(Diagram: ${wordsIn(part.byId(content.attributes.dm)?.tree())})`
  if (content?.name !== 'tbl') return '(An embedded object, which is not read.)'
  const cellOf = (cell: Element): string[] => {
    const [lines, span] = [linesOf(cell, part, false), Number(cell.attributes.gridSpan)]
    return span > 1 && lines.length > 0 ? [...lines, `(across ${span} columns)`] : lines
  }
  return writeTable(all(content, 'tr').map((row) => all(row, 'tc').map(cellOf)))
}

/** `isList` says whether a paragraph has a bullet unless it turns it off. */
function linesOf(shape: Element, part: OfficePart, isList: boolean): string[] {
  const numbers: number[] = []
  return all(child(shape, 'txBody'), 'p').flatMap((paragraph) => {
    const text = writeSpans(paragraph.children.map((run) => spanOf(run, part)))
    if (!text) return []
    const settings = child(paragraph, 'pPr')
    const level = Math.min(Number(settings?.attributes.lvl) || 0, 8)
    const numbering = child(settings, 'buAutoNum')
    const number = numbering ? (numbers[level] || Number(numbering.attributes.startAt ?? 1) - 1) + 1 : 0
    numbers.length = level
    numbers[level] = number
    const hasBullet = child(settings, 'buChar') ?? (isList && !child(settings, 'buNone'))
    const mark = numbering ? `${number}. ` : hasBullet ? '- ' : ''
    return mark ? '  '.repeat(level) + mark + text : text
  })
}

function spanOf(run: Element, part: OfficePart): Span {
  const settings = child(run, 'rPr')
  const { b, i, strike = 'noStrike', baseline } = settings?.attributes ?? {}
  const link = part.address(child(settings, 'hlinkClick')?.attributes.id)
  return {
    text: run.name === 'br' ? '\n' : textIn(run),
    bold: isTrue(b),
    italic: isTrue(i),
    strike: strike !== 'noStrike',
    raised: Number.parseFloat(baseline ?? '') > 0,
    // A jump to another slide has that slide's part as its address.
    link: link?.includes(':') ? link : undefined,
  }
}
