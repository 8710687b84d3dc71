// The one table of formats. It only names each reader and writer, so that neither the window nor the main thread
// reaches their code.

/** What a file of a format holds. `other` is code, data and whatever has no entry. */
export type Kind = 'prose' | 'table' | 'slides' | 'picture' | 'mail' | 'archive' | 'other'

export interface FormatFacts<Reader = string, Writer = string> {
  /** The usual one comes first. */
  extensions: readonly string[]
  kind: Kind
  /** The type under which web servers and mail send it. */
  mediaType?: string
  /** Text under such a name would open in no program. */
  binary?: true
  /** It may be handed to the system's default app. A browser would run the scripts in HTML and SVG. */
  safeToOpen?: true
  /** Without one, a text format is read as it stands and a binary format is refused. */
  reader?: Reader
  /** Without one, a text format is stored as it stands and a binary format is refused. */
  writer?: Writer
}

const OFFICE = 'application/vnd.openxmlformats-officedocument'
const OPEN_DOCUMENT = 'application/vnd.oasis.opendocument'
const DOCUMENT = { binary: true, safeToOpen: true } as const
const PICTURE = {
  ...DOCUMENT,
  kind: 'picture',
  reader: 'picture',
} as const

export const FORMATS = {
  text: { extensions: [], kind: 'other' },
  plain: { extensions: ['.txt'], kind: 'prose', safeToOpen: true },
  markdown: { extensions: ['.md', '.markdown'], kind: 'prose', safeToOpen: true },
  data: { extensions: ['.json', '.yaml', '.yml', '.log'], kind: 'other', safeToOpen: true },
  html: {
    extensions: ['.html', '.htm', '.xhtml'],
    kind: 'prose',
    mediaType: 'text/html',
    reader: 'html',
  },
  pdf: {
    ...DOCUMENT,
    extensions: ['.pdf'],
    kind: 'prose',
    mediaType: 'application/pdf',
    reader: 'pdf',
    writer: 'pdf',
  },
  docx: {
    ...DOCUMENT,
    extensions: ['.docx'],
    kind: 'prose',
    mediaType: `${OFFICE}.wordprocessingml.document`,
    reader: 'docx',
    writer: 'docx',
  },
  doc: { extensions: ['.doc'], kind: 'prose', binary: true, mediaType: 'application/msword', reader: 'converted' },
  odt: {
    ...DOCUMENT,
    extensions: ['.odt'],
    kind: 'prose',
    mediaType: `${OPEN_DOCUMENT}.text`,
    reader: 'converted',
  },
  rtf: { extensions: ['.rtf'], kind: 'prose', mediaType: 'application/rtf', reader: 'converted' },
  docm: {
    extensions: ['.docm', '.dotx'],
    kind: 'prose',
    binary: true,
    reader: 'docx',
  },
  epub: {
    extensions: ['.epub'],
    kind: 'prose',
    binary: true,
    mediaType: 'application/epub+zip',
    reader: 'epub',
  },

  csv: {
    extensions: ['.csv', '.tsv'],
    kind: 'table',
    mediaType: 'text/csv',
    safeToOpen: true,
    reader: 'csv',
    writer: 'csv',
  },
  xlsx: {
    ...DOCUMENT,
    extensions: ['.xlsx'],
    kind: 'table',
    mediaType: `${OFFICE}.spreadsheetml.sheet`,
    reader: 'xlsx',
    writer: 'xlsx',
  },
  xlsm: { extensions: ['.xlsm', '.xltx'], kind: 'table', binary: true, reader: 'xlsx' },
  xls: {
    extensions: ['.xls', '.xlsb'],
    kind: 'table',
    binary: true,
    mediaType: 'application/vnd.ms-excel',
    reader: 'oldWorkbook',
  },
  ods: {
    ...DOCUMENT,
    extensions: ['.ods'],
    kind: 'table',
    mediaType: `${OPEN_DOCUMENT}.spreadsheet`,
    reader: 'oldWorkbook',
  },

  pptx: {
    ...DOCUMENT,
    extensions: ['.pptx'],
    kind: 'slides',
    mediaType: `${OFFICE}.presentationml.presentation`,
    reader: 'pptx',
    writer: 'pptx',
  },
  ppsx: {
    extensions: ['.ppsx', '.pptm', '.potx'],
    kind: 'slides',
    binary: true,
    reader: 'pptx',
  },
  ppt: {
    extensions: ['.ppt', '.pps'],
    kind: 'slides',
    binary: true,
    mediaType: 'application/vnd.ms-powerpoint',
    reader: 'ppt',
  },
  odp: {
    ...DOCUMENT,
    extensions: ['.odp'],
    kind: 'slides',
    mediaType: `${OPEN_DOCUMENT}.presentation`,
    reader: 'converted',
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
    reader: 'eml',
  },
  msg: {
    extensions: ['.msg'],
    kind: 'mail',
    binary: true,
    mediaType: 'application/vnd.ms-outlook',
    reader: 'msg',
  },
  zip: {
    extensions: ['.zip'],
    kind: 'archive',
    binary: true,
    mediaType: 'application/zip',
    reader: 'zip',
  },
  iwork: { extensions: ['.pages', '.numbers'], kind: 'other', binary: true },
} as const satisfies Record<string, FormatFacts>

export type Format = keyof typeof FORMATS
