import type { ModelPrice } from '@pydantic/genai-prices'
import type { ConnectionKind } from '../../contract/models.ts'
import type { Rates, Tariff } from './cost.ts'

export interface Listing {
  tariff: Tariff | null
  contextTokens: number | null
}

/** Looks a model up in the bundled price list, which needs no network. */
export async function lookUp(connection: { kind: ConnectionKind; baseUrl: string }, model: string): Promise<Listing> {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const { kind, baseUrl } = connection
  // An address that the list does not know is taken for a proxy, which bills what the model's maker does.
  const providerId = kind === 'compatible' ? findProvider({ providerApiUrl: baseUrl })?.id : kind
  const find = (): ReturnType<typeof calcPrice> => calcPrice({}, model, { providerId })
  const found = find()
  const contextTokens = found?.model.context_window ?? null
  if (found?.model_price.input_mtok === undefined || found.model_price.output_mtok === undefined) {
    return { tariff: null, contextTokens }
  }
  // Some prices depend on the time of day.
  const current = (): ModelPrice => (Array.isArray(found.model.prices) ? (find() ?? found) : found).model_price
  return { tariff: (inputTokens) => ratesAt(current(), inputTokens), contextTokens }
}

function ratesAt(prices: ModelPrice, inputTokens: number): Rates {
  const rate = (name: string): number | undefined => {
    const price = prices[name]
    if (typeof price !== 'object') return price
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base
  }
  return {
    input: rate('input_mtok') ?? 0,
    output: rate('output_mtok') ?? 0,
    cached: rate('cache_read_mtok'),
    cacheWrite: rate('cache_write_mtok'),
  }
}
