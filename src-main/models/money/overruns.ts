import type { ModelId } from '../../contract/models.ts'
import { prepare, queryBuilder } from '../../store/query.ts'
import type { Store } from '../../store/store.ts'
import type { ModelTables } from '../tables.ts'
import { costOf, likelyTokens, type Usage } from './cost.ts'
import type { Overrun, Quote } from './figures.ts'

const db = queryBuilder<ModelTables>()
const overrunOf = prepare((p: ModelId) =>
  db
    .selectFrom('overruns')
    .select(['thinkingTokens', 'markup'])
    .where('connectionId', '=', p.connectionId)
    .where('model', '=', p.model),
)

export function readOverrun(store: Store, model: ModelId): Overrun {
  return store.get(overrunOf(model)) ?? { thinkingTokens: 0, markup: 1 }
}

/** Remembers what a server billed beyond the output limit or the listed price, so that later calls reserve for it. */
export function noteOverrun(store: Store, quote: Quote, usage: Usage, written: number): void {
  const excess = usage.output - quote.outputLimit
  // Where a server passes the limit without saying by what, all that did not arrive as text is taken for thinking.
  const thinking = usage.uncounted || (excess > 0 ? Math.max(excess, usage.output - likelyTokens(written)) : 0)
  const listedUsd = costOf(quote.tariff(usage.input), usage)
  const markup = usage.costUsd && listedUsd > 0 && quote.priceSource !== 'user' ? usage.costUsd / listedUsd : 1
  if (thinking === 0 && markup <= 1) return
  const known = readOverrun(store, quote.model)
  // Thinking that has outgrown its reserve once may do so again.
  const headroom = known.thinkingTokens === 0 ? 1.1 : 2
  const { connectionId, model } = quote.model
  store.run(
    db.replaceInto('overruns').values({
      connectionId,
      model,
      thinkingTokens: thinking > known.thinkingTokens ? Math.ceil(thinking * headroom) : known.thinkingTokens,
      markup: Math.max(known.markup, markup),
    }),
  )
}
