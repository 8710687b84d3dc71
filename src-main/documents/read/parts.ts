import type { DocumentText, Part } from '../types.ts'
import { joinBlocks } from './markdown.ts'

export interface PartBody extends Omit<Part, 'kind' | 'start'> {
  text: string
}

export interface Slide {
  blocks: string[]
  notes: string
  isHidden: boolean
}

const MARKS = { page: 'Page', slide: 'Slide', sheet: 'Sheet', attachment: 'Attachment' }

/** Joins the parts of a file, each under the mark that citations refer to. */
export function joinParts(kind: Part['kind'], bodies: PartBody[]): DocumentText {
  const parts: Part[] = []
  let text = ''
  for (const { text: body, ...facts } of bodies) {
    parts.push({ kind, ...facts, start: text.length })
    text += `[${MARKS[kind]} ${facts.name}]\n${body}\n\n`
  }
  return { text, parts }
}

export function joinSlides(slides: Slide[]): DocumentText {
  return joinParts(
    'slide',
    slides.map(({ blocks, notes, isHidden }, index) => ({
      name: String(index + 1),
      text: joinBlocks([isHidden ? '(This slide is hidden.)' : '', ...blocks, notes && `Speaker notes: ${notes}`]),
    })),
  )
}
