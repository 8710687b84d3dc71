import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join, posix } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { ScanSettings } from '../../documents/documents.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import type { Core } from '../../store/core.ts'
import { queryBuilder } from '../../store/query.ts'
import { type Place, privateFolder } from '../folder.ts'

export const languagesFolder = (home: string): string => join(home, 'languages')

/** The codes of the languages that were added for text recognition. */
export function addedLanguages(home: string): string[] {
  const names = existsSync(languagesFolder(home)) ? readdirSync(languagesFolder(home)) : []
  return names.flatMap((name) => /^(\w+)\.traineddata$/.exec(name)?.[1] ?? []).sort()
}

/** Recognised text is kept with the project, so that it is deleted with it. */
export const recognisedFolder = (home: string, projectId: string): string =>
  join(privateFolder(home, projectId), 'recognised')

export function scanSettings({ home, store, live }: Core, { projectId, path, file }: Place): ScanSettings {
  const stateOf = (): 'gone' | 'ended' | 'open' => {
    const projects = queryBuilder<ProjectTables>().selectFrom('projects').select(['status', 'trashedAt'])
    const project = store.get(projects.where('id', '=', projectId))
    if (!project || !existsSync(file)) return 'gone'
    return project.status === 'cancelled' || project.trashedAt !== null ? 'ended' : 'open'
  }
  return () => {
    const atStart = stateOf()
    return {
      folder: recognisedFolder(home, projectId),
      languages: { folder: languagesFolder(home), codes: addedLanguages(home) },
      onProgress({ done, total }) {
        const state = stateOf()
        const stops = state === 'gone' || (state === 'ended' && atStart === 'open')
        const page = total > 1 ? `, page ${Math.min(done + 1, total)} of ${total}` : ''
        live({
          type: 'progress',
          ref: `scan:${projectId}`,
          label: `Recognising the text of ${posix.basename(path)}${page}`,
          done: stops ? total : done,
          total,
        })
        // The page that has just been kept must not outlive a file that was deleted for good.
        if (state === 'gone') rmSync(recognisedFolder(home, projectId), { recursive: true, force: true })
        if (stops) throw new MusterError('unavailable', `Recognising the text of ${path} was stopped.`)
      },
    }
  }
}
