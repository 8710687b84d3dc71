import { prepare, queryBuilder } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { WorkspaceTables } from './tables.ts'
import type { SourceRead } from './types.ts'

type Read = WorkspaceTables['reads']
type ReadKey = Pick<Read, 'projectId' | 'source' | 'jobId'>

const db = queryBuilder<WorkspaceTables>()
const saveRead = prepare((p: Read) => db.replaceInto('reads').values({ ...p }))
const stampByKey = prepare((p: ReadKey) =>
  db
    .selectFrom('reads')
    .select('stamp')
    .where('projectId', '=', p.projectId)
    .where('source', '=', p.source)
    .where('jobId', '=', p.jobId),
)

export function recordRead(store: Store, read: Read): void {
  store.run(saveRead(read))
}

/** A use that shows the job nothing new of the file, so it leaves the stamp alone. */
export function noteRead(store: Store, read: Omit<Read, 'stamp'>): void {
  const insert = db.insertInto('reads').values(read)
  store.run(insert.onConflict((conflict) => conflict.doUpdateSet({ cause: read.cause })))
}

/** The state in which a job last saw a file, if it has read it. */
export function stampSeen(store: Store, key: ReadKey): string | undefined {
  return store.get(stampByKey(key))?.stamp ?? undefined
}

export function listReads(store: Store, projectId: string): SourceRead[] {
  return store.all(
    db.selectFrom('reads').select(['source', 'taskKey', 'cause']).distinct().where('projectId', '=', projectId),
  )
}
