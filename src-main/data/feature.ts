import type { dataMethods } from '../contract/data.ts'
import { MusterError } from '../contract/errors.ts'
import type { Handlers } from '../contract/method.ts'
import type { PlanServices } from '../plans/services.ts'
import { getProject, listProjects, projectRow } from '../projects/projects.ts'
import type { Feature } from '../store/core.ts'
import { queryBuilder } from '../store/query.ts'
import { eraseProjects } from './erase.ts'
import { copySamples } from './samples.ts'
import { diskUse } from './usage.ts'

interface DataServices extends PlanServices {
  /** Resolves when no process runs anything in the project. */
  idle: (projectId: string) => Promise<void>
}

const db = queryBuilder<{ typedTexts: { projectId: string; key: string; value: string } }>()

export function dataFeature(services: DataServices): Feature<Handlers<typeof dataMethods>> {
  const { store, home } = services
  const trashedIds = (): string[] => listProjects(store, true).map(({ id }) => id)

  return {
    handlers: {
      async 'trash.empty'({ projectIds = trashedIds() }) {
        const live = projectIds.map((id) => projectRow(store, id)).find(({ trashedAt }) => trashedAt === null)
        if (live) throw new MusterError('conflict', `"${live.title}" is not in the trash.`, 'Delete it first.')
        // A job that was cancelled a moment ago may still be writing.
        await Promise.allSettled(projectIds.map(services.idle))
        if (projectIds.length > 0) await eraseProjects(services, projectIds)
        return projectIds
      },
      'projects.export': async (request) => (await import('./archive/export.ts')).exportProject(services, request),
      async 'projects.import'({ path }) {
        const { importProject } = await import('./archive/import.ts')
        return getProject(services, await importProject(services, path))
      },
      'data.usage': () => diskUse(home, trashedIds()),
      'samples.copy': () => copySamples(home),
      'typed.list': () =>
        Object.fromEntries(store.all(db.selectFrom('typedTexts').selectAll()).map(({ key, value }) => [key, value])),
      'typed.save'({ value, ...typed }) {
        const { id } = projectRow(store, typed.projectId)
        if (value !== null) store.run(db.replaceInto('typedTexts').values({ ...typed, value }))
        else store.run(db.deleteFrom('typedTexts').where('projectId', '=', id).where('key', '=', typed.key))
      },
    },
  }
}
