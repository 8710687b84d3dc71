import { sql } from 'kysely'
import type { ModelId } from '../../contract/models.ts'
import { updateProject } from '../../projects/projects.ts'
import { fromJson, prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'
import { costOf, type Tariff, worstCost } from './cost.ts'

const db = queryBuilder<ModelTables>()
const guessesOn = prepare((p: ModelId) =>
  db
    .selectFrom('ledger')
    .selectAll()
    .where('connectionId', '=', p.connectionId)
    .where('model', '=', p.model)
    // A literal, because SQLite cannot match a partial index against a parameter.
    .where('guessed', '=', sql.lit(1))
    .where('state', '!=', 'reserved'),
)

/** Counts the calls that were made without a known price again, at the model's real one, in every project. */
export function recountGuesses(store: Store, model: ModelId, tariff: Tariff): void {
  const rows = store.all(guessesOn(model))
  for (const row of rows) {
    const guess = fromJson(row.price)
    const feeUsd = guess?.feeUsd ?? 0
    const price = { ...tariff(row.inputTokens), ...(feeUsd > 0 && { feeUsd }) }
    const costUsd = costOf(price, { input: row.inputTokens, cached: row.cachedTokens, output: row.outputTokens })
    // The row does not say how its ceiling divides into input and output, so the rate that fell least decides.
    const ceilingUsd =
      row.state === 'estimated' && guess
        ? feeUsd +
          (row.ceilingUsd - feeUsd) *
            Math.max(worstCost(price, 1, 0) / worstCost(guess, 1, 0), price.output / guess.output)
        : costUsd
    const figures = { price: toJson(price), costUsd, ceilingUsd, guessed: 0 } as const
    store.run(db.updateTable('ledger').set(figures).where('id', '=', row.id))
    if (row.taskKey !== null) store.changed('task', row.projectId, row.taskKey)
  }
  for (const projectId of new Set(rows.map((row) => row.projectId))) sumUp(store, projectId)
}

/** Sets a project's totals from its settled calls. */
export function sumUp(store: Store, projectId: string): void {
  const totals = db
    .selectFrom('ledger')
    .select([
      sql<number>`total(costUsd)`.as('spentUsd'),
      sql<number>`total(ceilingUsd)`.as('ceilingUsd'),
      sql<number>`total(inputTokens + outputTokens)`.as('tokens'),
      sql<number>`total(costUsd is null)`.as('unpricedCalls'),
      sql<number>`total(state = 'estimated' or guessed)`.as('estimatedCalls'),
    ])
    .where('projectId', '=', projectId)
    .where('state', '!=', 'reserved')
  updateProject(store, projectId, { ...store.get(totals) })
}
