import { factsOf, formatOf } from '../../documents/formats.ts'

/**
 * Whether a file may be handed to the system's default app. What is safe is listed, because what a system executes
 * has no end. `mode` holds the file's permission bits.
 */
export function isSafeToOpen(path: string, mode: number): boolean {
  return factsOf(formatOf(path)).safeToOpen === true && (mode & 0o111) === 0
}

export const isWebLink = (url: string): boolean => /^https?:\/\//i.test(url)
