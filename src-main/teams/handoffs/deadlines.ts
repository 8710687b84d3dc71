import { sql } from 'kysely'
import { count } from '../../contract/format.ts'
import { STOPPING } from '../../jobs/queue/holds.ts'
import { openSignals } from '../../signals/signals.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { Desk } from '../chats/turns.ts'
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

export function setClocksAtCommit(store: Store, projectId: string): void {
  store.beforeCommit(`clocks ${projectId}`, () => setClocks(store, projectId))
}

/** A deadline stands still while its recipient, or anyone below, waits for the user. It then moves by the time waited. */
function setClocks(store: Store, projectId: string): void {
  const open = openHandoffs(store, projectId)
  if (open.length === 0) return
  const signals = openSignals(store, projectId)
  const allHeld = signals.some(({ kind }) => STOPPING.some((stopping) => stopping === kind))
  const asking = open.filter(({ recipientId }) =>
    signals.some(({ agentId, taskKey }) => agentId === recipientId && taskKey === null),
  )
  const held = new Set(asking.flatMap(({ id }) => ancestry(store, id)).map(({ id }) => id))
  const now = Date.now()
  for (const handoff of open) {
    const { id, heldAt, deadline } = handoff
    if (allHeld || held.has(id)) {
      if (heldAt === null) patchHandoff(store, handoff, { heldAt: now })
    } else if (heldAt !== null) patchHandoff(store, handoff, { heldAt: null, deadline: deadline + now - heldAt })
  }
}

export function sweep(desk: Desk): void {
  const { store } = desk
  const now = Date.now()
  for (const { projectId } of store.all(overdueProjects({ now }))) {
    store.write(() => {
      setClocks(store, projectId)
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
