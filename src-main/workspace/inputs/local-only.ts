import { existsSync, realpathSync } from 'node:fs'
import { MusterError } from '../../contract/errors.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import type { Core } from '../../store/core.ts'
import { queryBuilder } from '../../store/query.ts'
import { privateFolder, rootOf } from '../folder.ts'
import { contains } from '../paths.ts'

const localProjects = queryBuilder<ProjectTables>()
  .selectFrom('projects')
  .select(['id', 'title'])
  .where('localOnly', '=', 1)

/**
 * Gives those of the paths that hold files of another local-only project, and refuses them to a project that may use a
 * hosted model. `localOnly` stands in for the setting of a project that has no row yet.
 */
export function localAmong({ store, home }: Core, projectId: string, paths: string[], localOnly = false): Set<string> {
  const projects = paths.length > 0 ? store.all(localProjects) : []
  const isAllowed = localOnly || projects.some(({ id }) => id === projectId)
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path)
  const folders = projects
    .filter(({ id }) => id !== projectId)
    .flatMap(({ id, title }) =>
      [rootOf(home, id), privateFolder(home, id)].map((folder) => ({ title, folder: real(folder) })),
    )
  const local = paths.filter((path) => {
    const file = real(path)
    const owner = folders.find(({ folder }) => contains(folder, file) || contains(file, folder))
    if (!owner || isAllowed) return owner !== undefined
    throw new MusterError(
      'forbidden',
      `“${owner.title}” is local only, so its files cannot go to a project that may use a hosted model.`,
      'Make this project local only too.',
    )
  })
  return new Set(local)
}
