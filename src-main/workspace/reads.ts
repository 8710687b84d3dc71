import { fromJson, prepare, queryBuilder, toJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import { joinExtents } from './extent.ts'
import type { WorkspaceTables } from './tables.ts'
import type { SourceRead } from './types.ts'

type Read = WorkspaceTables['reads']
type ReadKey = Pick<Read, 'projectId' | 'source' | 'jobId'>

const db = queryBuilder<WorkspaceTables>()
const saveRead = prepare((p: Read) => db.replaceInto('reads').values({ ...p }))
const readByKey = prepare((p: ReadKey) =>
  db
    .selectFrom('reads')
    .select(['stamp', 'extent'])
    .where('projectId', '=', p.projectId)
    .where('source', '=', p.source)
    .where('jobId', '=', p.jobId),
)
const reads = db.selectFrom('reads').select(['source', 'taskKey', 'cause', 'extent']).orderBy('jobId')
const readsOfProject = prepare((p: { projectId: string }) => reads.where('projectId', '=', p.projectId))
const readsOfTask = prepare((p: { projectId: string; taskKey: string }) =>
  reads.where('projectId', '=', p.projectId).where('taskKey', '=', p.taskKey),
)

/** Adds to what the job has had of the source. A use without a stamp showed it nothing new of the file's state. */
export function recordRead(store: Store, read: ReadKey & SourceRead & { stamp?: string }): void {
  const earlier = store.get(readByKey(read))
  const before = fromJson(earlier?.extent ?? null)
  const extent = before && read.extent ? joinExtents(before, read.extent) : (read.extent ?? before)
  store.run(saveRead({ ...read, stamp: read.stamp ?? earlier?.stamp ?? null, extent: extent && toJson(extent) }))
}

/** The state in which a job last saw a file, if it has read it. */
export function stampSeen(store: Store, key: ReadKey): string | undefined {
  return store.get(readByKey(key))?.stamp ?? undefined
}

export function listReads(store: Store, projectId: string, taskKey?: string): SourceRead[] {
  return store
    .all(taskKey === undefined ? readsOfProject({ projectId }) : readsOfTask({ projectId, taskKey }))
    .map((read) => ({ ...read, extent: fromJson(read.extent) }))
}

/** Makes what a task has read in one project the reads of a job in another, where the files have other stamps. */
export function copyReads(
  store: Store,
  from: { projectId: string; key: string },
  to: Pick<Read, 'projectId' | 'jobId' | 'taskKey'>,
): void {
  for (const read of listReads(store, from.projectId, from.key)) recordRead(store, { ...read, ...to })
}
