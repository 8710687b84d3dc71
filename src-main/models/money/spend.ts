import { sql } from 'kysely'
import type { Spend } from '../../contract/models.ts'
import { fromJson, type Json, prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'

const db = queryBuilder<ModelTables>()

const sums = db
  .selectFrom('ledger')
  .select([
    // Rounding drops the noise that sums of binary fractions gather.
    sql<number | null>`iif(count(costUsd) = count(*), round(total(costUsd), 10), null)`.as('costUsd'),
    sql<number>`total(state = 'estimated' or guessed)`.as('estimated'),
    sql<number>`count(*)`.as('calls'),
    sql<number>`total(inputTokens)`.as('inputTokens'),
    sql<number>`total(cachedTokens)`.as('cachedTokens'),
    sql<number>`total(outputTokens)`.as('outputTokens'),
  ])
  .where('state', 'in', ['reported', 'estimated'])

const ofProject = prepare((p: { projectId: string }) => sums.where('projectId', '=', p.projectId))
const ofTask = prepare((p: { projectId: string; taskKey: string }) =>
  sums.where('projectId', '=', p.projectId).where('taskKey', '=', p.taskKey),
)

type Sums = Omit<Spend, 'estimated'> & { estimated: number }
const toSpend = (row: Sums): Spend => ({ ...row, estimated: row.estimated > 0 })

/** The settled calls of a project, or of one of its tasks. */
export function spendOf(store: Store, projectId: string, taskKey?: string): Spend {
  const query = taskKey === undefined ? ofProject({ projectId }) : ofTask({ projectId, taskKey })
  // An aggregate always has a row.
  return toSpend(store.get(query) as Sums)
}

type SpendBy = Map<string | null, Spend & { models: string[] }>

/** Planning, review and chats are under null. */
export const spendByTask = (store: Store, projectId: string): SpendBy => spendBy(store, projectId, 'taskKey')
export const spendByAgent = (store: Store, projectId: string): SpendBy => spendBy(store, projectId, 'agentId')
export const spendByModel = (store: Store, projectId: string): SpendBy => spendBy(store, projectId, 'model')

function spendBy(store: Store, projectId: string, column: 'taskKey' | 'agentId' | 'model'): SpendBy {
  const query = sums
    .select([`${column} as key`, sql<Json<string[]>>`json_group_array(distinct model)`.as('models')])
    .where('projectId', '=', projectId)
    .groupBy(column)
  return new Map(
    store.all(query).map(({ key, models, ...row }) => [key, { ...toSpend(row), models: fromJson(models) }]),
  )
}
