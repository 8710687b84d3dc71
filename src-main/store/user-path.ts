import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** A path as a person types it, where `~` is their home folder. */
export const withHome = (typed: string): string => typed.replace(/^~(?=$|[\\/])/, () => homedir())

export const userPath = (typed: string): string => resolve(withHome(typed))
