// A small file can describe a vast one. These stop it long before the worker runs out of time or memory.
import { count } from '../contract/format.ts'

export const MOST_CELLS = 10_000_000
const MOST_LEVELS = 5000
const MOST_MEGAPIXELS = 120
const UNPACK_LIMIT_MB = 400

/** The worker puts the file's name before the message. */
export class OverLimit extends Error {
  readonly next: string

  constructor(message: string, next = 'Split it into smaller files.') {
    super(message)
    this.next = next
  }
}

export const tooDeep = (): OverLimit => new OverLimit('is nested too deeply to read', 'Save it as PDF.')

export function checkCells(cells: number, next?: string): void {
  if (cells > MOST_CELLS)
    throw new OverLimit(`has more than ${count(MOST_CELLS, 'cell')}, counting the empty ones`, next)
}

export function checkLevels(levels: number): void {
  if (levels > MOST_LEVELS) throw tooDeep()
}

export function checkPixels(pixels: number): void {
  if (pixels > MOST_MEGAPIXELS * 1e6)
    throw new OverLimit(`has more than ${MOST_MEGAPIXELS} million pixels`, 'Scale it down.')
}

export function checkUnpacked(size: number): void {
  if (size > UNPACK_LIMIT_MB * 2 ** 20) throw new OverLimit(`unpacks to more than ${UNPACK_LIMIT_MB} MB`)
}
