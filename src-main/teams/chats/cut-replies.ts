import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { TeamTables } from '../tables.ts'
import { announce, lastReply, type Turn } from './turns.ts'

// As much of a reply as was written when it was stopped. It is for the user: the journal takes only whole calls.

const db = queryBuilder<TeamTables>()

/** `written` is the last reply that the turn streamed, whether or not it came to an end. */
export function keepCutReply(store: Store, turn: Turn, written: string): void {
  const text = written.trim()
  if (lastReply(store, turn.id).endsWith(text)) return
  store.write(() => {
    store.run(db.replaceInto('cutReplies').values({ jobId: turn.id, text }))
    announce(store, turn)
  })
}

export function cutReply(store: Store, jobId: number): string | undefined {
  return store.get(db.selectFrom('cutReplies').select('text').where('jobId', '=', jobId))?.text
}

export function dropCutReply(store: Store, jobId: number): void {
  store.run(db.deleteFrom('cutReplies').where('jobId', '=', jobId))
}
