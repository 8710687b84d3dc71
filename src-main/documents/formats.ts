// What the table of formats says about a file's name.
import { extname } from 'node:path'
import { type Format, type FormatFacts, FORMATS, type Kind } from '../contract/formats.ts'
import type { READERS, WRITERS } from './loaders.ts'

export type { Format, Kind }

type Facts = FormatFacts<keyof typeof READERS, keyof typeof WRITERS>

const ALL = Object.keys(FORMATS) as Format[]
const BY_EXTENSION = new Map(ALL.flatMap((format) => factsOf(format).extensions.map((one) => [one, format])))

export function factsOf(format: Format): Facts {
  return FORMATS[format]
}

export function extensionOf(name: string): string {
  return extname(name).toLowerCase()
}

export function formatOf(name: string): Format {
  return BY_EXTENSION.get(extensionOf(name)) ?? 'text'
}

/** `type` may carry parameters, as in `text/html; charset=gbk`. */
export function formatOfMediaType(type: string): Format | undefined {
  const bare = type.split(';')[0]?.trim().toLowerCase().replace('application/xhtml+xml', 'text/html')
  return ALL.find((format) => factsOf(format).mediaType === bare)
}

export function kindOf(name: string): Kind {
  return factsOf(formatOf(name)).kind
}

/** The extensions, with their dots, of the formats that pass `test`. */
export function extensionsWhere(test: (facts: Facts) => unknown = () => true): string[] {
  return ALL.map(factsOf).flatMap((facts) => (test(facts) ? facts.extensions : []))
}

/** Whether a file of this name is made from Markdown, so that its source is worth keeping. */
export function hasSource(name: string): boolean {
  const { binary, writer } = factsOf(formatOf(name))
  return Boolean(binary && writer)
}

/** Whether an agent writes it as Markdown prose. */
export function isWrittenAsProse(name: string): boolean {
  return formatOf(name) === 'markdown' || (hasSource(name) && kindOf(name) !== 'table')
}

/** Whether reading it takes a parser. Anything else is read as plain text. */
export function isDocument(name: string): boolean {
  return factsOf(formatOf(name)).reader !== undefined
}

/** Whether the name is that of a binary format which Muster cannot write. */
export function isForeign(name: string): boolean {
  const { binary, writer } = factsOf(formatOf(name))
  return Boolean(binary && !writer)
}
