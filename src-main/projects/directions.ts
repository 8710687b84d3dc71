import { MusterError } from '../contract/errors.ts'
import type { Direction } from '../contract/projects.ts'
import { type Flag, prepare, queryBuilder, toFlag } from '../store/query.ts'
import type { Store } from '../store/store.ts'
import type { ProjectTables } from './tables.ts'

// Directions are the user's own words after the brief. They are facts of the project, so they outlive any attempt.

const db = queryBuilder<ProjectTables>()
const ofProject = (projectId: string) =>
  db
    .selectFrom('directions')
    .select(['id', 'at', 'kind', 'about', 'text', 'carried'])
    .where('projectId', '=', projectId)
    .orderBy('id')
const allDirections = prepare((p: { projectId: string }) => ofProject(p.projectId))

const toDirection = ({ carried, ...direction }: Omit<Direction, 'carried'> & { carried: Flag }): Direction =>
  carried ? { ...direction, carried: true } : direction
const laterDirections = prepare((p: { projectId: string; at: number }) =>
  ofProject(p.projectId).select('taskKey').where('at', '>', p.at),
)

type NewDirection = Pick<Direction, 'kind' | 'about' | 'text'> &
  Partial<Pick<Direction, 'at' | 'carried'>> & { unrouted?: boolean; taskKey?: string | null }

export function addDirection(
  store: Store,
  projectId: string,
  { unrouted = false, carried, at: given = Date.now(), ...direction }: NewDirection,
): void {
  // Jobs remember by its time how far they have heard, so no two share one, even if the clock is set back.
  const at = Math.max(given, (listDirections(store, projectId).at(-1)?.at ?? 0) + 1)
  store.run(
    db
      .insertInto('directions')
      .values({ ...direction, projectId, at, carried: toFlag(carried ?? false), unrouted: toFlag(unrouted) }),
  )
  store.changed('directions', projectId)
}

/** Oldest first. */
export function listDirections(store: Store, projectId: string): Direction[] {
  return store.all(allDirections({ projectId })).map(toDirection)
}

export function directionsAfter(
  store: Store,
  projectId: string,
  at: number,
): (Direction & { taskKey: string | null })[] {
  return store.all(laterDirections({ projectId, at })).map((row) => ({ ...toDirection(row), taskKey: row.taskKey }))
}

export function removeDirection(store: Store, projectId: string, id: number): void {
  const { changes } = store.run(db.deleteFrom('directions').where('projectId', '=', projectId).where('id', '=', id))
  if (changes === 0) throw new MusterError('not_found', 'This project has no such direction.', 'List its directions.')
  store.changed('directions', projectId)
}

/** The requests on the whole project that no task has been given yet. */
export function unroutedDirections(store: Store, projectId: string): Direction[] {
  return store.all(ofProject(projectId).where('unrouted', '=', 1)).map(toDirection)
}

export function markRouted(store: Store, projectId: string): void {
  store.run(db.updateTable('directions').set({ unrouted: 0 }).where('projectId', '=', projectId))
}
