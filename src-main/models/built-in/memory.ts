import { totalmem } from 'node:os'

/** As computers are sold: the system keeps a little for itself. */
export const memoryGb = (): number => Math.round(totalmem() / 2 ** 30 + 0.4)
