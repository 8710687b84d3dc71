import { type Insertable, sql } from 'kysely'
import type { ProjectTables } from '../../projects/tables.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'
import type { CallOutcome } from '../types.ts'
import { outputAllowance, type OutputNeed } from './allowance.ts'
import { type Charge, type Figures, figuresOf, type Quote } from './figures.ts'
import { sumUp } from './recount.ts'

type Row = Insertable<ModelTables['ledger']>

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
    ])
    .where('projects.id', '=', p.projectId),
)
const addToTotals = prepare(
  (p: { projectId: string; usd: number; ceiling: number; tokens: number; estimated: number }) =>
    db
      .updateTable('projects')
      .set((eb) => ({
        spentUsd: eb('spentUsd', '+', p.usd),
        ceilingUsd: eb('ceilingUsd', '+', p.ceiling),
        tokens: eb('tokens', '+', p.tokens),
        estimatedCalls: eb('estimatedCalls', '+', p.estimated),
      }))
      .where('id', '=', p.projectId),
)

/** What a reply is taken to have held when its process died. */
const TYPICAL_REPLY_BYTES = 2000
/** A call's progress is written down at least this often. */
const PROGRESS_MS = 4000

export type Shortfall = Extract<CallOutcome, { kind: 'short' }>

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
  const room = store.get(roomLeft(payer)) ?? { usd: 0, tokens: 0 }
  const isCapped = asked.priceSource === 'estimate'
  const worstCase = (outputLimit: number): Figures =>
    figuresOf({ ...asked, outputLimit }, { state: 'estimated', written: TYPICAL_REPLY_BYTES, openMs: Infinity })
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
  const estimate = isCapped ? { model, price: asked.tariff(0) } : undefined
  if (figures.ceilingUsd > Math.max(0, room.usd)) {
    return { kind: 'short', of: 'usd', by: figures.ceilingUsd - room.usd, estimate }
  }
  if (isCapped && figures.ceilingTokens > room.tokens) {
    return { kind: 'short', of: 'tokens', by: figures.ceilingTokens - room.tokens, estimate }
  }
  const quote = { ...asked, outputLimit }
  const cutOffUsd = costIfCutOff(quote, { written: 0, openMs: 0 })
  const row = { ...payer, connectionId: model.connectionId, model: model.model, ...figures, cutOffUsd, at: Date.now() }
  return { kind: 'granted', id: store.run(insertCall({ ...row, state: 'reserved' })).id, quote }
}

type Progress = Omit<Extract<Charge, { state: 'estimated' }>, 'state'>

function costIfCutOff(quote: Quote, { written, openMs }: Progress): number {
  return figuresOf(quote, { state: 'estimated', written, openMs: openMs + PROGRESS_MS }).ceilingUsd
}

export function noteProgress(store: Store, id: number, quote: Quote, progress: Progress): void {
  const cutOffUsd = costIfCutOff(quote, progress)
  store.run(db.updateTable('ledger').set({ cutOffUsd }).where('id', '=', id))
}

/** A call that is settled already, as by a reaper, is corrected, since more is known of it now. */
export function settle(store: Store, id: number, quote: Quote, charge: Charge): void {
  const { projectId, taskKey } = quote.payer
  const figures = figuresOf(quote, charge)
  if (store.run(settleCall({ id, ...figures })).changes === 0) {
    store.run(db.updateTable('ledger').set(figures).where('id', '=', id))
    sumUp(store, projectId)
  } else if (charge.state !== 'refused') {
    store.run(
      addToTotals({
        projectId,
        usd: figures.costUsd,
        ceiling: figures.ceilingUsd,
        tokens: figures.inputTokens + figures.outputTokens,
        estimated: Number(charge.state === 'estimated' || figures.guessed === 1),
      }),
    )
  } else return
  store.changed('project', projectId)
  if (taskKey !== null) store.changed('task', projectId, taskKey)
}

/**
 * Settles the calls that a holder had in flight at their estimate, and sums the project up afresh.
 * The calls of a hung holder are still open, so they keep their whole reservation until it wakes.
 */
export function reapLedger(store: Store, projectId: string, holder: 'ended' | 'hung'): void {
  const ceilingUsd = holder === 'ended' ? sql<number>`coalesce(cutOffUsd, ceilingUsd)` : undefined
  const cutOff = db
    .updateTable('ledger')
    .set({ state: 'estimated', ceilingUsd })
    .where('projectId', '=', projectId)
    .where('state', '=', RESERVED)
  for (const { taskKey } of store.all(cutOff.returning('taskKey'))) {
    if (taskKey !== null) store.changed('task', projectId, taskKey)
  }
  sumUp(store, projectId)
}
