import { totalmem } from 'node:os'

/** Rounds up to the size that the computer was sold with, since the system reports a little less. */
export const memoryGb = (): number => Math.round(totalmem() / 2 ** 30 + 0.4)
