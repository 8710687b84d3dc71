// The one table of formats. Readers and writers are loaded on first use, and only the documents worker calls them.
import { extname } from 'node:path'
import type { Reader, Writer } from './types.ts'

/** What a file of a format holds. `other` is code, data and whatever has no entry. */
export type Kind = 'prose' | 'table' | 'slides' | 'picture' | 'mail' | 'archive' | 'other'

interface FormatFacts {
  /** The usual one comes first. */
  extensions: string[]
  kind: Kind
  /** The type under which web servers and mail send it. */
  mediaType?: string
  /** Text under such a name would open in no program. */
  binary?: true
  /** It may be handed to the system's default app. A browser would run the scripts in HTML and SVG. */
  safeToOpen?: true
  /** Without one, a text format is read as it stands and a binary format is refused. */
  reader?: () => Promise<Reader>
  /** Without one, a text format is stored as it stands and a binary format is refused. */
  writer?: () => Promise<Writer>
}

const OFFICE = 'application/vnd.openxmlformats-officedocument'
const OPEN_DOCUMENT = 'application/vnd.oasis.opendocument'
const DOCUMENT = { binary: true, safeToOpen: true } as const
const PICTURE = {
  ...DOCUMENT,
  kind: 'picture',
  reader: async (): Promise<Reader> => (await import('./read/scans/picture.ts')).readPicture,
} as const

const convertedReader = async (): Promise<Reader> => (await import('./read/legacy/converted.ts')).readConverted
const oldWorkbookReader = async (): Promise<Reader> => (await import('./read/legacy/workbook.ts')).readOldWorkbook
const xlsxReader = async (): Promise<Reader> => (await import('./read/xlsx.ts')).readXlsx

const FORMATS = {
  text: { extensions: [], kind: 'other' },
  plain: { extensions: ['.txt'], kind: 'prose', safeToOpen: true },
  markdown: { extensions: ['.md', '.markdown'], kind: 'prose', safeToOpen: true },
  data: { extensions: ['.json', '.yaml', '.yml', '.log'], kind: 'other', safeToOpen: true },
  html: {
    extensions: ['.html', '.htm', '.xhtml'],
    kind: 'prose',
    mediaType: 'text/html',
    reader: async () => (await import('./read/html.ts')).readHtml,
  },
  pdf: {
    ...DOCUMENT,
    extensions: ['.pdf'],
    kind: 'prose',
    mediaType: 'application/pdf',
    reader: async () => (await import('./read/pdf/pdf.ts')).readPdf,
    writer: async () => (await import('./write/pdf.ts')).writePdf,
  },
  docx: {
    ...DOCUMENT,
    extensions: ['.docx'],
    kind: 'prose',
    mediaType: `${OFFICE}.wordprocessingml.document`,
    reader: async () => (await import('./read/docx.ts')).readDocx,
    writer: async () => (await import('./write/docx.ts')).writeDocx,
  },
  doc: { extensions: ['.doc'], kind: 'prose', binary: true, mediaType: 'application/msword', reader: convertedReader },
  odt: {
    ...DOCUMENT,
    extensions: ['.odt'],
    kind: 'prose',
    mediaType: `${OPEN_DOCUMENT}.text`,
    reader: convertedReader,
  },
  rtf: { extensions: ['.rtf'], kind: 'prose', mediaType: 'application/rtf', reader: convertedReader },
  docm: {
    extensions: ['.docm', '.dotx'],
    kind: 'prose',
    binary: true,
    reader: async () => (await import('./read/docx.ts')).readDocx,
  },
  epub: {
    extensions: ['.epub'],
    kind: 'prose',
    binary: true,
    mediaType: 'application/epub+zip',
    reader: async () => (await import('./read/epub.ts')).readEpub,
  },

  csv: {
    extensions: ['.csv', '.tsv'],
    kind: 'table',
    mediaType: 'text/csv',
    safeToOpen: true,
    reader: async () => (await import('./read/csv.ts')).readCsv,
    writer: async () => (await import('./write/csv.ts')).writeCsv,
  },
  xlsx: {
    ...DOCUMENT,
    extensions: ['.xlsx'],
    kind: 'table',
    mediaType: `${OFFICE}.spreadsheetml.sheet`,
    reader: xlsxReader,
    writer: async () => (await import('./write/xlsx.ts')).writeXlsx,
  },
  xlsm: { extensions: ['.xlsm', '.xltx'], kind: 'table', binary: true, reader: xlsxReader },
  xls: {
    extensions: ['.xls', '.xlsb'],
    kind: 'table',
    binary: true,
    mediaType: 'application/vnd.ms-excel',
    reader: oldWorkbookReader,
  },
  ods: {
    ...DOCUMENT,
    extensions: ['.ods'],
    kind: 'table',
    mediaType: `${OPEN_DOCUMENT}.spreadsheet`,
    reader: oldWorkbookReader,
  },

  pptx: {
    ...DOCUMENT,
    extensions: ['.pptx'],
    kind: 'slides',
    mediaType: `${OFFICE}.presentationml.presentation`,
    reader: async () => (await import('./read/pptx.ts')).readPptx,
    writer: async () => (await import('./write/slides/pptx.ts')).writePptx,
  },
  ppsx: {
    extensions: ['.ppsx', '.pptm', '.potx'],
    kind: 'slides',
    binary: true,
    reader: async () => (await import('./read/pptx.ts')).readPptx,
  },
  ppt: {
    extensions: ['.ppt', '.pps'],
    kind: 'slides',
    binary: true,
    mediaType: 'application/vnd.ms-powerpoint',
    reader: async () => (await import('./read/legacy/ppt.ts')).readPpt,
  },
  odp: {
    ...DOCUMENT,
    extensions: ['.odp'],
    kind: 'slides',
    mediaType: `${OPEN_DOCUMENT}.presentation`,
    reader: convertedReader,
  },

  png: { ...PICTURE, extensions: ['.png'], mediaType: 'image/png' },
  jpeg: { ...PICTURE, extensions: ['.jpg', '.jpeg'], mediaType: 'image/jpeg' },
  gif: { ...PICTURE, extensions: ['.gif'], mediaType: 'image/gif' },
  webp: { ...PICTURE, extensions: ['.webp'], mediaType: 'image/webp' },
  bmp: { ...PICTURE, extensions: ['.bmp'], mediaType: 'image/bmp' },
  tiff: { ...PICTURE, extensions: ['.tiff', '.tif'], mediaType: 'image/tiff' },
  heic: { ...PICTURE, extensions: ['.heic', '.heif'], mediaType: 'image/heic' },
  svg: { extensions: ['.svg'], kind: 'picture', mediaType: 'image/svg+xml' },

  eml: {
    extensions: ['.eml'],
    kind: 'mail',
    mediaType: 'message/rfc822',
    reader: async () => (await import('./read/mail.ts')).readEml,
  },
  msg: {
    extensions: ['.msg'],
    kind: 'mail',
    binary: true,
    mediaType: 'application/vnd.ms-outlook',
    reader: async () => (await import('./read/legacy/msg.ts')).readMsg,
  },
  zip: {
    extensions: ['.zip'],
    kind: 'archive',
    binary: true,
    mediaType: 'application/zip',
    reader: async () => (await import('./read/zip.ts')).readZip,
  },
  iwork: { extensions: ['.pages', '.numbers'], kind: 'other', binary: true },
} satisfies Record<string, FormatFacts>

export type Format = keyof typeof FORMATS

const ALL = Object.keys(FORMATS) as Format[]
const BY_EXTENSION = new Map(ALL.flatMap((format) => factsOf(format).extensions.map((one) => [one, format])))

export function factsOf(format: Format): FormatFacts {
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
export function extensionsWhere(test: (facts: FormatFacts) => unknown = () => true): string[] {
  return ALL.map(factsOf).flatMap((facts) => (test(facts) ? facts.extensions : []))
}

/** Whether a file of this name is made from Markdown, so that its source is worth keeping. */
export function hasSource(name: string): boolean {
  const { binary, writer } = factsOf(formatOf(name))
  return Boolean(binary && writer)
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
