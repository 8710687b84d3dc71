import { sql } from 'kysely'
import type { Migration } from 'kysely/migration'

/** A forward-only migration written as plain SQL. */
export function statements(...list: string[]): Migration {
  return {
    async up(db) {
      for (const statement of list) await sql.raw(statement).execute(db)
    },
  }
}
