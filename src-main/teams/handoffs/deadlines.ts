import { sql } from 'kysely'
import { count } from '../../contract/format.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import { type Desk, openTurn } from '../chats/turns.ts'
import type { TeamTables } from '../tables.ts'
import { endHandoff } from './endings.ts'
import { ancestry, openHandoffs, patchHandoff } from './handoffs.ts'

export const MINUTE_MS = 60_000

const db = queryBuilder<TeamTables>()
const overdueProjects = prepare((p: { now: number }) =>
  db
    .selectFrom('handoffs')
    .select('projectId')
    .distinct()
    .where('finishedAt', 'is', null)
    .where('heldAt', 'is', null)
    .where('deadline', '<=', p.now),
)

export function setClocksAtCommit(desk: Desk, projectId: string): void {
  desk.store.beforeCommit(`clocks ${projectId}`, () => setClocks(desk, projectId))
}

/**
 * A handoff's clock runs only while its recipient, or someone below, is working on it. Any wait, for a slot, the model
 * or the user, moves the deadline by the time waited.
 */
function setClocks(desk: Desk, projectId: string): void {
  const { store } = desk
  const open = openHandoffs(store, projectId)
  const workedOn = open.filter(({ id, recipientId }) => {
    const turn = openTurn(desk, recipientId)
    return turn?.status === 'running' && !turn.awaitsModel && turn.handoffId === id
  })
  const ticking = new Set(workedOn.flatMap(({ id }) => ancestry(store, id)).map(({ id }) => id))
  const now = Date.now()
  for (const handoff of open) {
    const { id, heldAt, deadline } = handoff
    if (!ticking.has(id)) {
      if (heldAt === null) patchHandoff(store, handoff, { heldAt: now })
    } else if (heldAt !== null) patchHandoff(store, handoff, { heldAt: null, deadline: deadline + now - heldAt })
  }
}

export function endOverdueHandoffs(desk: Desk): void {
  const { store } = desk
  const now = Date.now()
  for (const { projectId } of store.all(overdueProjects({ now }))) {
    store.write(() => {
      setClocks(desk, projectId)
      for (const { id, heldAt, deadline, minutes } of openHandoffs(store, projectId)) {
        if (heldAt !== null || deadline > now) continue
        endHandoff(desk, id, 'error', `It did not finish within ${count(minutes, 'minute')}.`)
      }
    })
  }
}

/** Every open process reports the same sleep, so no deadline moves past a fresh allowance. */
export function allowForSleep(store: Store, sleptMs: number): void {
  store.run(
    db
      .updateTable('handoffs')
      .set({ deadline: sql`min(deadline + ${sleptMs}, cast(${Date.now()} + minutes * ${MINUTE_MS} as integer))` })
      .where('finishedAt', 'is', null)
      .where('heldAt', 'is', null),
  )
}
