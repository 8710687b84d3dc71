import { isAbsolute, normalize, relative, sep } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Session } from './session.ts'

const SHORTEST_START = 4

/** The id of the project that the user means, who may have typed only its start. */
export async function findProject({ call }: Session, typed: string): Promise<string> {
  const lists = await Promise.all([false, true].map((trashed) => call('projects.list', { trashed })))
  const start = typed.toLowerCase()
  const [match, rival] = start.length < SHORTEST_START ? [] : lists.flat().filter(({ id }) => id.startsWith(start))
  if (rival) throw new MusterError('invalid', `Several projects start with "${typed}".`, 'Give more of the id.')
  if (!match) throw new MusterError('not_found', `There is no project "${typed}".`, '"muster list" shows their ids.')
  return match.id
}

/** `show` prints absolute paths, so an output may be named by one. */
export const outputPath = (folder: string, file: string): string =>
  (isAbsolute(file) ? relative(folder, file) : normalize(file)).replaceAll(sep, '/')
