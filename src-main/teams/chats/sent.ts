import { sql } from 'kysely'
import type { CrewTables } from '../../crews/tables.ts'
import { queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { TeamTables } from '../tables.ts'

const LATEST = 20

const db = queryBuilder<TeamTables & CrewTables>()

/** The user's latest messages in all of a project's chats, oldest first. */
export function sentInChats(store: Store, projectId: string): string[] {
  const latest = db
    .selectFrom('messages')
    .innerJoin('chats', 'chats.id', 'messages.chatId')
    .select('text')
    .where('projectId', '=', projectId)
    .where('deleted', '=', 0)
    .orderBy(sql`messages.rowid`, 'desc')
    .limit(LATEST)
  return store
    .all(latest)
    .map(({ text }) => text)
    .toReversed()
}
