// The readers and writers that `formats.ts` names. The documents worker loads each on first use.
import type { Reader, Writer } from './types.ts'

export const READERS = {
  converted: async (): Promise<Reader> => (await import('./read/legacy/converted.ts')).readConverted,
  oldWorkbook: async (): Promise<Reader> => (await import('./read/legacy/workbook.ts')).readOldWorkbook,
  xlsx: async (): Promise<Reader> => (await import('./read/xlsx.ts')).readXlsx,
  picture: async (): Promise<Reader> => (await import('./read/scans/picture.ts')).readPicture,
  html: async (): Promise<Reader> => (await import('./read/html.ts')).readHtml,
  pdf: async (): Promise<Reader> => (await import('./read/pdf/pdf.ts')).readPdf,
  docx: async (): Promise<Reader> => (await import('./read/docx.ts')).readDocx,
  epub: async (): Promise<Reader> => (await import('./read/epub.ts')).readEpub,
  csv: async (): Promise<Reader> => (await import('./read/csv.ts')).readCsv,
  pptx: async (): Promise<Reader> => (await import('./read/pptx.ts')).readPptx,
  ppt: async (): Promise<Reader> => (await import('./read/legacy/ppt.ts')).readPpt,
  eml: async (): Promise<Reader> => (await import('./read/mail.ts')).readEml,
  msg: async (): Promise<Reader> => (await import('./read/legacy/msg.ts')).readMsg,
  zip: async (): Promise<Reader> => (await import('./read/zip.ts')).readZip,
}

export const WRITERS = {
  pdf: async (): Promise<Writer> => (await import('./write/pdf.ts')).writePdf,
  docx: async (): Promise<Writer> => (await import('./write/docx.ts')).writeDocx,
  csv: async (): Promise<Writer> => (await import('./write/csv.ts')).writeCsv,
  xlsx: async (): Promise<Writer> => (await import('./write/xlsx.ts')).writeXlsx,
  pptx: async (): Promise<Writer> => (await import('./write/slides/pptx.ts')).writePptx,
}
