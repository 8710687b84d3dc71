import { existsSync, readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { ScanSettings } from '../../documents/documents.ts'
import type { Core } from '../../store/core.ts'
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

export function scanSettings({ home, live }: Core, { projectId, path }: Place): ScanSettings {
  return () => ({
    folder: recognisedFolder(home, projectId),
    languages: { folder: languagesFolder(home), codes: addedLanguages(home) },
    onProgress({ done, total }) {
      const page = total > 1 ? `, page ${Math.min(done + 1, total)} of ${total}` : ''
      live({
        type: 'progress',
        ref: `scan:${projectId}`,
        label: `Recognising the text of ${posix.basename(path)}${page}`,
        done,
        total,
      })
    },
  })
}
