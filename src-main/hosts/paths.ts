import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

/** A path in the package. This module is two folders deep both as source and when built. */
export const inPackage = (path: string): string => join(import.meta.dirname, '../..', path)

/** The data folder, the same for the app and the command line. */
export function dataFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.MUSTER_HOME || envPaths('muster', { suffix: '' }).data)
}
