import { existsSync, renameSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { MusterError } from '../../contract/errors.ts'
import type { Core } from '../../store/core.ts'
import { queryBuilder } from '../../store/query.ts'
import { type Place, rootOf, tablesFolder } from '../folder.ts'
import { prunePieces } from '../history/pieces.ts'
import { isUnder } from '../paths.ts'
import { removeTree } from '../removal.ts'
import { withScratch } from '../staging.ts'
import type { WorkspaceTables } from '../tables.ts'
import type { Workspace } from '../types.ts'
import { recognisedFolder } from './recognition.ts'

const db = queryBuilder<WorkspaceTables>()

/**
 * Deletes an attached file or folder for good. A replacement of the same format takes its name, so that the plan still
 * finds it. Gives the replacement's path.
 */
export async function detach(
  services: Core & { workspace: Workspace },
  { projectId, path, file }: Place,
  replacement: string | undefined,
): Promise<string | null> {
  const { store, home, lifecycle, workspace } = services
  if (!isUnder(dirname(path), 'inputs') || !existsSync(file))
    throw new MusterError('not_found', `There is no attachment ${path}.`, 'Name a file or folder in inputs/.')
  const isGone = (other: string): boolean => `${other}/`.startsWith(`${path}/`)
  const [added] = await workspace.attach(projectId, replacement === undefined ? [] : [replacement])
  if (added?.isOwn) throw new MusterError('invalid', `${added.path} is attached already.`, 'Name another file.')
  const copy = added && join(rootOf(home, projectId), added.path)
  const takesName = added && extname(added.path).toLowerCase() === extname(path).toLowerCase()

  await withScratch(home, async (scratch) =>
    store.write(() => {
      const readers = workspace.sources(projectId).filter(({ source }) => isGone(source))
      lifecycle.emit('detach', projectId, [...new Set(readers.flatMap(({ taskKey }) => taskKey ?? []))])
      for (const table of ['attachments', 'versions'] as const) {
        for (const row of store.all(
          db.selectFrom(table).select('path').distinct().where('projectId', '=', projectId),
        )) {
          if (isGone(row.path))
            store.run(db.deleteFrom(table).where('projectId', '=', projectId).where('path', '=', row.path))
        }
      }
      prunePieces(store, projectId)
      const top = path.split('/').slice(0, 2).join('/')
      if (added) workspace.recordAttached(projectId, [{ ...added, path: takesName ? top : added.path }])
      // "Run again" attaches from the original, which would bring back what was removed, or bring another name.
      const ofTop = db.updateTable('attachments').where('projectId', '=', projectId).where('path', '=', top)
      store.run(ofTop.set({ original: '' }))
      store.changed('files', projectId)
      // The files move last, so a refusal leaves them where they were.
      renameSync(file, join(scratch, basename(file)))
      if (copy && takesName) renameSync(copy, file)
    }),
  ).catch(async (error: unknown) => {
    if (copy) await removeTree(copy)
    throw error
  })
  // The text of its scans and the rows kept for queries go too. Those of other files are made again when needed.
  await removeTree(recognisedFolder(home, projectId))
  await removeTree(tablesFolder(home, projectId))
  return added ? (takesName ? path : added.path) : null
}
