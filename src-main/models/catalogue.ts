import type { ModelPrice } from '@pydantic/genai-prices'
import type { ConnectionKind } from '../contract/models.ts'
import type { Tariff } from './cost.ts'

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
  const found = calcPrice({}, model, { providerId })
  return { tariff: found && toTariff(found.model_price), contextTokens: found?.model.context_window ?? null }
}

function toTariff(prices: ModelPrice): Tariff | null {
  if (prices.input_mtok === undefined || prices.output_mtok === undefined) return null
  return (inputTokens) => {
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
}
