import { explain } from '../../contract/errors.ts'
import { unshare } from '../shared-text.ts'
import { packTables } from '../tables/packed.ts'
import type { DocumentText, Parsed, Part, Reading, Table } from '../types.ts'
import { joinBlocks } from './markdown.ts'

export interface PartBody extends Omit<Part, 'kind' | 'start'> {
  text: string
}

export interface Slide {
  blocks: string[]
  notes: string
  isHidden: boolean
}

/** A file inside a mail or an archive. */
export interface Enclosed {
  name: string
  bytes: Buffer
}

const MARKS = { page: 'Page', slide: 'Slide', sheet: 'Sheet', attachment: 'Attachment' }

/** Joins the parts of a file, each under the mark that citations refer to. */
export function joinParts(kind: Part['kind'], bodies: PartBody[], lead = ''): DocumentText {
  const parts: Part[] = []
  let text = lead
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

/** Reads each file by its own format. One that cannot be read is named with its cause, and spoils no other. */
export async function joinEnclosed(lead: string, files: Enclosed[], reading: Reading): Promise<Parsed> {
  const bodies: PartBody[] = []
  const tables: Table[] = []
  for (const { name, bytes } of files) {
    try {
      const { text, parts, tablesJson } = await reading.readEnclosed(bytes, name)
      const [recognised, unreadable] = [
        parts.find((part) => part.recognised)?.recognised,
        parts.find((part) => part.unreadable)?.unreadable,
      ]
      bodies.push({ name, text: text.trimEnd(), recognised, unreadable })
      const own: Table[] = tablesJson ? JSON.parse(unshare(tablesJson)) : []
      for (const table of own) tables.push({ ...table, name: own.length > 1 ? `${name} ${table.name}` : name })
    } catch (error) {
      bodies.push({ name, text: `(Not read: ${explain(error)})`, unreadable: explain(error) })
    }
  }
  return {
    ...joinParts('attachment', bodies, lead),
    ...(tables.length > 0 && { tablesJson: packTables(tables) }),
  }
}
