import type { Insertable, Selectable } from 'kysely'
import { MusterError } from '../../contract/errors.ts'
import type { FileVersion } from '../../contract/files.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { Place } from '../folder.ts'
import type { WorkspaceTables } from '../tables.ts'
import { joinPieces, SMALLEST_PIECE, storePieces } from './pieces.ts'

type Row = WorkspaceTables['versions']
type Key = Pick<Place, 'projectId' | 'path'>
export type Version = Pick<Selectable<Row>, 'id' | 'at' | 'bytes' | 'jobId' | 'taskKey' | 'once' | 'hash'>

const db = queryBuilder<WorkspaceTables>()
const ofFile = (p: Key) =>
  db.selectFrom('versions').where('projectId', '=', p.projectId).where('path', '=', p.path).orderBy('id', 'desc')
const heads = prepare((p: Key) => ofFile(p).select(['id', 'at', 'bytes', 'jobId', 'taskKey', 'once', 'hash']))
const insert = prepare((p: Insertable<Row>) => db.insertInto('versions').values({ ...p }))
const pathsOfTask = prepare((p: { projectId: string; taskKey: string }) =>
  db
    .selectFrom('versions')
    .select('path')
    .distinct()
    .where('projectId', '=', p.projectId)
    .where('taskKey', '=', p.taskKey)
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('versions as later')
            .select('later.id')
            .whereRef('later.projectId', '=', 'versions.projectId')
            .whereRef('later.path', '=', 'versions.path')
            .whereRef('later.id', '>', 'versions.id')
            .where('later.hash', 'is', null),
        ),
      ),
    ),
)

/** Newest first, removals included. */
export function versionsOf(store: Store, key: Key): Version[] {
  return store.all(heads(key))
}

type NewVersion = Omit<Insertable<Row>, 'at' | 'bytes' | 'pieces' | 'sourcePieces'>

export function addVersion(store: Store, version: NewVersion, at = Date.now()): number {
  const { projectId, path, jobId, taskKey, once, hash, source, script, content } = version
  const inPieces = (whole: Buffer | string | null | undefined): Buffer | null =>
    whole && whole.length > SMALLEST_PIECE
      ? storePieces(store, projectId, typeof whole === 'string' ? Buffer.from(whole) : whole)
      : null
  const [pieces, sourcePieces] = [inPieces(content), inPieces(source)]
  const stored = { pieces, sourcePieces, content: pieces ? null : content, source: sourcePieces ? null : source }
  return store.run(
    insert({ projectId, path, at, jobId, taskKey, once, hash, script, bytes: content?.length ?? 0, ...stored }),
  ).id
}

export function dropVersion(store: Store, id: number): void {
  store.run(db.deleteFrom('versions').where('id', '=', id))
}

export function moveVersions(store: Store, { projectId, path }: Key, to: string): void {
  store.run(db.updateTable('versions').set({ path: to }).where('projectId', '=', projectId).where('path', '=', path))
}

export function pathsWithVersions(store: Store, projectId: string, atLeast = 1): string[] {
  const paths = db
    .selectFrom('versions')
    .select('path')
    .where('projectId', '=', projectId)
    .groupBy('path')
    .having(({ fn }) => fn.countAll(), '>=', atLeast)
  return store.all(paths.orderBy('path')).map(({ path }) => path)
}

export function listVersions(store: Store, key: Key): FileVersion[] {
  return store.all(ofFile(key).select(['id', 'at', 'bytes', 'jobId', 'taskKey']).where('hash', 'is not', null))
}

export function versionContent(store: Store, key: Key, id: number): { content: Buffer; source: string | null } {
  const row = store.get(ofFile(key).selectAll().where('id', '=', id))
  const content = row?.pieces ? joinPieces(store, key.projectId, row.pieces) : row?.content
  if (!row || !content) throw new MusterError('not_found', `${key.path} has no such version.`, 'List its versions.')
  return { content, source: wholeSource(store, key, row) }
}

function wholeSource(store: Store, key: Key, row: Pick<Row, 'source' | 'sourcePieces'>): string | null {
  return row.sourcePieces ? joinPieces(store, key.projectId, row.sourcePieces).toString() : row.source
}

/** The Markdown that the document with this hash was made from. */
export function sourceOf(store: Store, key: Key, hash: () => string): string | undefined {
  const made = ofFile(key)
    .select(['source', 'sourcePieces'])
    .where((eb) => eb('source', 'is not', null).or('sourcePieces', 'is not', null))
    .limit(1)
  const row = store.get(made) && store.get(made.where('hash', '=', hash()))
  return (row && wholeSource(store, key, row)) ?? undefined
}

/** The script that wrote the file with this hash. */
export function scriptOf(store: Store, key: Key, hash: () => string): string | undefined {
  const made = ofFile(key).select('script').where('script', 'is not', null).limit(1)
  return (store.get(made) && store.get(made.where('hash', '=', hash())))?.script ?? undefined
}

export function pathsWrittenBy(store: Store, projectId: string, taskKey: string): string[] {
  return store
    .all(pathsOfTask({ projectId, taskKey }))
    .map(({ path }) => path)
    .sort()
}

export function pathsWrittenByJobs(store: Store, projectId: string): Set<string> {
  const written = db
    .selectFrom('versions')
    .select('path')
    .where('projectId', '=', projectId)
    .where('jobId', 'is not', null)
  return new Set(store.all(written).map(({ path }) => path))
}

/** A document's bytes differ at each writing, so documents are compared by their source. */
export function changedSince(store: Store, key: Key, after: { taskKey: string; jobId: number }): boolean {
  const versions = versionsOf(store, key)
  const first = versions.findLastIndex(({ taskKey, jobId }) => taskKey === after.taskKey && (jobId ?? 0) > after.jobId)
  if (first === -1) return false
  const [now, before] = [versions[0], versions[first + 1]].map(
    (version) => version?.hash && (versionContent(store, key, version.id).source ?? version.hash),
  )
  return now !== before
}
