import type { Selectable } from 'kysely'
import type { PriceSource } from '../../contract/models.ts'
import { toFlag, toJson } from '../../store/query.ts'
import type { ModelTables } from '../tables.ts'
import type { ModelRequest } from '../types.ts'
import { costOf, likelyTokens, type PromptSize, type Tariff, type Usage, worstCost } from './cost.ts'

export type Overrun = Pick<ModelTables['overruns'], 'thinkingTokens' | 'markup'>

/** A request as the ledger sees it. */
export interface Quote extends Pick<ModelRequest, 'payer' | 'model'> {
  tariff: Tariff
  priceSource: PriceSource
  overrun: Overrun
  input: Pick<PromptSize, 'likely' | 'atMost'>
  outputLimit: number
  /** The fee for the one search that it may run. */
  searchUsd?: number
}

export type Charge =
  | { state: 'reported'; usage: Usage }
  /** The server may have billed it, and did not say how much. `written` is in bytes. */
  | { state: 'estimated'; written: number; openMs: number }
  | { state: 'refused' }

export type Figures = Pick<
  Selectable<ModelTables['ledger']>,
  'state' | 'price' | 'guessed' | 'inputTokens' | 'cachedTokens' | 'outputTokens' | 'ceilingUsd' | 'ceilingTokens'
> & { costUsd: number }

/** Models that hide their thinking write more slowly than this. */
const UNSEEN_TOKENS_PER_MS = 0.3

/** What a call is shown to have cost, and the most that it can have cost. */
export function figuresOf(quote: Quote, charge: Charge): Figures {
  const usage = usageOf(quote, charge)
  const feeUsd = quote.searchUsd && quote.searchUsd * (usage.searches ?? 0)
  const price = { ...quote.tariff(usage.input), feeUsd }
  const billedUsd = quote.priceSource === 'user' ? undefined : usage.costUsd
  const costUsd = billedUsd ?? costOf(price, usage)
  return {
    state: charge.state,
    price: toJson(price),
    guessed: toFlag(quote.priceSource === 'estimate' && billedUsd === undefined && charge.state !== 'refused'),
    inputTokens: usage.input,
    cachedTokens: usage.cached,
    outputTokens: usage.output,
    costUsd,
    ...(charge.state === 'estimated'
      ? ceilingOf(quote, charge)
      : { ceilingUsd: costUsd, ceilingTokens: usage.input + usage.output }),
  }
}

function usageOf({ input, outputLimit, searchUsd }: Quote, charge: Charge): Usage {
  if (charge.state === 'reported') return charge.usage
  if (charge.state === 'refused') return { input: 0, cached: 0, output: 0 }
  const output = Math.min(likelyTokens(charge.written), outputLimit)
  return { input: input.likely, cached: 0, output, searches: searchUsd ? 1 : 0 }
}

/** The model wrote at most a token for each byte that arrived, and what it had the time to write unseen. */
function ceilingOf(
  { tariff, overrun, input, outputLimit, searchUsd = 0 }: Quote,
  { written, openMs }: Extract<Charge, { state: 'estimated' }>,
): Pick<Figures, 'ceilingUsd' | 'ceilingTokens'> {
  const output = Math.min(outputLimit, written + Math.ceil(openMs * UNSEEN_TOKENS_PER_MS)) + overrun.thinkingTokens
  return {
    ceilingUsd: worstCost(tariff(input.atMost), input.atMost, output) * overrun.markup + searchUsd,
    ceilingTokens: input.atMost + output,
  }
}
