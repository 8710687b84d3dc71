import { type Insertable, sql } from 'kysely'
import { updateProject } from '../../projects/projects.ts'
import type { ProjectTables } from '../../projects/tables.ts'
import { prepare, queryBuilder, toJson } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'
import type { CallOutcome, ModelRequest } from '../types.ts'
import { outputAllowance, type OutputNeed } from './allowance.ts'
import { costOf, type PromptSize, type Tariff, type Usage, worstCost } from './cost.ts'

type Row = Insertable<ModelTables['ledger']>
type Figures = Pick<Row, 'state' | 'price' | 'inputTokens' | 'cachedTokens' | 'outputTokens' | 'costUsd'> &
  Pick<Row, 'ceilingUsd' | 'ceilingTokens'>

const db = queryBuilder<ModelTables & ProjectTables>()
// A literal, because SQLite cannot match a partial index against a parameter.
const RESERVED = sql.lit('reserved' as const)

const insertCall = prepare((p: Row) => db.insertInto('ledger').values({ ...p }))
const settleCall = prepare(({ id, ...figures }: Figures & { id: number }) =>
  db.updateTable('ledger').set(figures).where('id', '=', id).where('state', '=', RESERVED),
)
const roomLeft = prepare((p: { projectId: string }) =>
  db
    .selectFrom('projects')
    .leftJoin('ledger', (on) => on.onRef('projectId', '=', 'projects.id').on('state', '=', RESERVED))
    .select([
      sql<number>`budgetUsd - projects.ceilingUsd - total(ledger.ceilingUsd)`.as('usd'),
      sql<number>`tokenCap - tokens - total(ceilingTokens)`.as('tokens'),
      sql<number>`unpricedCalls + estimatedCalls`.as('uncertainCalls'),
    ])
    .where('projects.id', '=', p.projectId),
)
const addToTotals = prepare(
  (p: { projectId: string; usd: number; ceiling: number; tokens: number; unpriced: number; estimated: number }) =>
    db
      .updateTable('projects')
      .set((eb) => ({
        spentUsd: eb('spentUsd', '+', p.usd),
        ceilingUsd: eb('ceilingUsd', '+', p.ceiling),
        tokens: eb('tokens', '+', p.tokens),
        unpricedCalls: eb('unpricedCalls', '+', p.unpriced),
        estimatedCalls: eb('estimatedCalls', '+', p.estimated),
      }))
      .where('id', '=', p.projectId),
)

/** What a reply is taken to have held when its process died. */
const TYPICAL_OUTPUT = 500

/** A request as the ledger sees it. */
export interface Quote extends Pick<ModelRequest, 'payer' | 'model'> {
  /** Null where the price is unknown. */
  tariff: Tariff | null
  input: PromptSize
  outputLimit: number
}

export type Shortfall = Extract<CallOutcome, { kind: 'short' }>

export type Charge =
  | { state: 'reported'; usage: Usage }
  /** The server may have billed it, and did not say how much. */
  | { state: 'estimated'; outputTokens: number }
  | { state: 'refused' }

/**
 * Sets a request's worst case aside, so that calls in flight can never overshoot the budget together.
 * Its output limit is lowered to what the budget leaves, and the grant holds the quote with that limit.
 */
export function reserve(
  store: Store,
  asked: Quote,
  need: Omit<OutputNeed, 'most'>,
): { kind: 'granted'; id: number; quote: Quote } | Shortfall {
  const { payer, model, outputLimit: most } = asked
  const room = store.get(roomLeft(payer)) ?? { usd: 0, tokens: 0, uncertainCalls: 0 }
  const isCapped = !asked.tariff || room.uncertainCalls > 0
  const worstCase = (outputLimit: number): Figures =>
    figuresOf({ ...asked, outputLimit }, { state: 'estimated', outputTokens: TYPICAL_OUTPUT })
  const [none, full] = [worstCase(0), worstCase(most)]
  // The worst case grows in proportion to the output limit. One token is held back against rounding.
  const within = (left: number, ceiling: 'ceilingUsd' | 'ceilingTokens'): number =>
    full[ceiling] <= left ? most : Math.floor((most * (left - none[ceiling])) / (full[ceiling] - none[ceiling])) - 1
  const outputLimit = outputAllowance({ ...need, most }, (share) =>
    Math.min(
      within(Math.max(0, room.usd) * share, 'ceilingUsd'),
      isCapped ? within(room.tokens * share, 'ceilingTokens') : most,
    ),
  )

  const figures = outputLimit === most ? full : worstCase(outputLimit)
  if (figures.ceilingUsd > Math.max(0, room.usd)) return { kind: 'short', of: 'usd', by: figures.ceilingUsd - room.usd }
  if (isCapped && figures.ceilingTokens > room.tokens) {
    return { kind: 'short', of: 'tokens', by: figures.ceilingTokens - room.tokens }
  }
  const row = { ...payer, connectionId: model.connectionId, model: model.model, ...figures, at: Date.now() }
  return {
    kind: 'granted',
    id: store.run(insertCall({ ...row, state: 'reserved' })).id,
    quote: { ...asked, outputLimit },
  }
}

/** Does nothing to a call that a reaper has settled meanwhile. */
export function settle(store: Store, id: number, quote: Quote, charge: Charge): void {
  const { projectId, taskKey } = quote.payer
  const figures = figuresOf(quote, charge)
  if (store.run(settleCall({ id, ...figures })).changes === 0 || charge.state === 'refused') return
  store.run(
    addToTotals({
      projectId,
      usd: figures.costUsd ?? 0,
      ceiling: figures.ceilingUsd,
      tokens: figures.inputTokens + figures.outputTokens,
      unpriced: Number(figures.costUsd === null),
      estimated: Number(charge.state === 'estimated'),
    }),
  )
  store.changed('project', projectId)
  if (taskKey !== null) store.changed('task', projectId, taskKey)
}

/** Settles the calls that a dead holder had in flight at their estimate, and sums the project up afresh. */
export function reapLedger(store: Store, projectId: string): void {
  const cutOff = db
    .updateTable('ledger')
    .set({ state: 'estimated' })
    .where('projectId', '=', projectId)
    .where('state', '=', RESERVED)
  for (const { taskKey } of store.all(cutOff.returning('taskKey'))) {
    if (taskKey !== null) store.changed('task', projectId, taskKey)
  }
  const totals = db
    .selectFrom('ledger')
    .select([
      sql<number>`total(costUsd)`.as('spentUsd'),
      sql<number>`total(ceilingUsd)`.as('ceilingUsd'),
      sql<number>`total(inputTokens + outputTokens)`.as('tokens'),
      sql<number>`total(costUsd is null)`.as('unpricedCalls'),
      sql<number>`total(state = 'estimated')`.as('estimatedCalls'),
    ])
    .where('projectId', '=', projectId)
  updateProject(store, projectId, { ...store.get(totals) })
}

function figuresOf({ tariff, input, outputLimit }: Quote, charge: Charge): Figures {
  const usage: Usage =
    charge.state === 'reported'
      ? charge.usage
      : charge.state === 'estimated'
        ? { input: input.likely, cached: 0, output: Math.min(charge.outputTokens, outputLimit) }
        : { input: 0, cached: 0, output: 0 }
  const price = tariff?.(usage.input)
  const costUsd = price ? costOf(price, usage) : null
  const uncertain = charge.state === 'estimated'
  return {
    state: charge.state,
    price: price ? toJson(price) : null,
    inputTokens: usage.input,
    cachedTokens: usage.cached,
    outputTokens: usage.output,
    costUsd: charge.state === 'refused' ? 0 : costUsd,
    ceilingUsd: uncertain && tariff ? worstCost(tariff(input.atMost), input.atMost, outputLimit) : (costUsd ?? 0),
    ceilingTokens: uncertain ? input.atMost + outputLimit : usage.input + usage.output,
  }
}
