import { extractTextItems, getDocumentProxy, getResolvedPDFJS, type StructuredTextItem } from 'unpdf'
import { MusterError } from '../../contract/errors.ts'
import { oneLine } from '../../contract/format.ts'
import type { Parsed } from '../types.ts'
import { raised } from './markdown.ts'
import { passwordProtected } from './office.ts'
import { joinParts } from './parts.ts'

interface Annotation {
  subtype: string
  fieldName?: string
  alternativeText?: string
  fieldValue?: string | string[] | null
  radioButton?: boolean
  buttonValue?: string
  titleObj?: { str: string }
  contentsObj?: { str: string }
}

/** The usual width of a letter. */
const LETTER_POINTS = 5

// Loaded here, so that a parser that cannot start is not taken for a damaged file.
await getResolvedPDFJS()

export async function readPdf(bytes: Buffer, name: string): Promise<Parsed> {
  // Without `verbosity` the parser prints its warnings to standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? passwordProtected(name) : error
  })
  try {
    const pages = (await extractTextItems(pdf)).items.map(pageText)
    const notes = await Promise.all(
      pages.map(async (_, index) => (await (await pdf.getPage(index + 1)).getAnnotations()).flatMap(annotationText)),
    )
    if (!pages.some(Boolean)) {
      throw new MusterError(
        'invalid',
        `${name} is a scan without text.`,
        'Run text recognition (OCR) on it and attach the result.',
      )
    }
    const blank = '(This page has no text. It is blank, a picture or a scan.)'
    return joinParts(
      'page',
      pages.map((text, index) => ({
        name: String(index + 1),
        text: [text || blank, ...(notes[index] ?? [])].join('\n'),
      })),
    )
  } finally {
    await pdf.loadingTask.destroy()
  }
}

/**
 * An exponent or a footnote's mark gets a `^`, or 10⁶ would come out as 106. Columns stay below each other, or 1 200
 * beside 300 would be one number, and nothing would show which cell of a row is empty.
 */
function pageText(items: StructuredTextItem[]): string {
  const lines: StructuredTextItem[][] = [[]]
  for (const item of items) {
    lines.at(-1)?.push(item)
    if (item.hasEOL) lines.push([])
  }
  const margin = items.reduce((least, { x, str }) => (str.trim() ? Math.min(least, x) : least), Infinity)
  return lines
    .map((line) => lineText(line, margin))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd()
}

function lineText(items: StructuredTextItem[], margin: number): string {
  const words = items.filter(({ str }) => str.trim())
  const startsColumn = new Set(
    words.filter(({ x, fontSize }, index) => {
      const before = words[index - 1]
      return before && x - before.x - before.width > fontSize
    }),
  )
  if (startsColumn.size > 0 && words[0]) startsColumn.add(words[0])
  let text = ''
  for (const [index, item] of items.entries()) {
    const { str, x, y, fontSize } = item
    const before = items[index - 1]
    const isRaised = before && fontSize < before.fontSize && y > before.y + before.fontSize / 5
    if (startsColumn.has(item))
      text = (text.trim() && `${text.trimEnd()}  `).padEnd(Math.min(Math.round((x - margin) / LETTER_POINTS), 200))
    text += isRaised && /\d$/.test(text) ? raised(str) : str
  }
  return text
}

/** What was typed into a form, and comments. Neither is part of the page's own text. */
function annotationText(annotation: Annotation): string[] {
  const { subtype, fieldName, alternativeText, fieldValue, radioButton, buttonValue, titleObj, contentsObj } =
    annotation
  if (subtype === 'Widget') {
    const value = [fieldValue ?? []].flat().join(', ')
    // Each button of a group repeats the group's value.
    if (!value || (radioButton && buttonValue !== value)) return []
    return [`(Form field ${alternativeText || fieldName}: ${value})`]
  }
  if (!contentsObj?.str || subtype === 'Popup' || subtype === 'Link') return []
  return [`(Comment${titleObj?.str ? ` by ${titleObj.str}` : ''}: ${oneLine(contentsObj.str)})`]
}
