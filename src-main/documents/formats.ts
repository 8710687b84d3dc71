import { extname } from 'node:path'

export type Format = 'pdf' | 'docx' | 'xlsx' | 'csv' | 'html' | 'text'

const FORMATS: Record<string, Format> = {
  '.pdf': 'pdf',
  '.docx': 'docx',
  '.xlsx': 'xlsx',
  '.xlsm': 'xlsx',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.html': 'html',
  '.htm': 'html',
}

const FOREIGN = /\.(?:doc|xls|xlsb|pptx?|od[tsp]|pages|numbers|epub|zip|png|jpe?g|gif|webp|heic|tiff?)$/i

export function extensionOf(name: string): string {
  return extname(name).toLowerCase()
}

export function formatOf(name: string): Format {
  return FORMATS[extensionOf(name)] ?? 'text'
}

/** Whether a file of this name is made from Markdown, so that its source is worth keeping. */
export function hasSource(name: string): boolean {
  return ['.docx', '.pdf', '.xlsx'].includes(extensionOf(name))
}

/** Whether reading it takes a parser. Anything else is read as plain text. */
export function isDocument(name: string): boolean {
  return formatOf(name) !== 'text'
}

/** Whether the name is that of a binary format which Muster neither reads nor writes. */
export function isForeign(name: string): boolean {
  return FOREIGN.test(name)
}
