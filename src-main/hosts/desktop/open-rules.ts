import { extname } from 'node:path'

/**
 * What is safe is listed, because what a system executes has no end. HTML and SVG are left out on purpose:
 * a browser would run an agent's scripts with the network open.
 */
const DOCUMENTS = new Set(
  'md markdown txt log csv tsv json yaml yml pdf docx xlsx pptx odt ods odp png jpg jpeg gif webp'.split(' '),
)

/** Whether a file may be handed to the system's default app. `mode` holds its permission bits. */
export function isSafeToOpen(path: string, mode: number): boolean {
  return DOCUMENTS.has(extname(path).slice(1).toLowerCase()) && (mode & 0o111) === 0
}

export const isWebLink = (url: string): boolean => /^https?:\/\//i.test(url)
