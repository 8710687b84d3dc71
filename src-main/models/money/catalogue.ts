import type { ModelPrice } from '@pydantic/genai-prices'
import type { ConnectionKind } from '../../contract/models.ts'
import type { Rates, Tariff } from './cost.ts'

export interface Listing {
  tariff: Tariff
  priceSource: 'listed' | 'estimate'
  contextTokens: number | null
}

/** Looks a model up in the bundled price list, which needs no network. One that it lacks gets an estimate. */
export async function lookUp(connection: { kind: ConnectionKind; baseUrl: string }, model: string): Promise<Listing> {
  const { findProvider } = await import('@pydantic/genai-prices')
  const { kind, baseUrl } = connection
  // An address that the list does not know is taken for a proxy, which bills what the model's maker does.
  const providerId = kind === 'compatible' ? findProvider({ providerApiUrl: baseUrl })?.id : kind
  const { tariff, contextTokens } = await inCatalogue(providerId, model)
  return { tariff: tariff ?? (await estimateFor(model)), priceSource: tariff ? 'listed' : 'estimate', contextTokens }
}

async function inCatalogue(
  providerId: string | undefined,
  model: string,
): Promise<{ tariff: Tariff | null; contextTokens: number | null }> {
  const { calcPrice } = await import('@pydantic/genai-prices')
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

/** The dearest current model for general use of each maker, by the names of its models. */
const FLAGSHIPS: [names: RegExp, providerId: string, flagship: string][] = [
  [/claude/, 'anthropic', 'claude-fable-5-1'],
  [/\b(gpt|o\d)\b.*\bpro\b/, 'openai', 'gpt-5.5-pro'],
  [/\b(gpt|o\d)\b/, 'openai', 'gpt-6-astra'],
  [/gemini/, 'google', 'gemini-4-argon'],
  [/grok/, 'x-ai', 'grok-4.7'],
  [/deepseek/, 'deepseek', 'deepseek-v4-pro'],
  [/mistral/, 'mistral', 'mistral-medium-3-5'],
]
const HIGH_RATES: Rates = { input: 15, output: 75 }

/** The high rates at which a model with no known price is counted. */
async function estimateFor(model: string): Promise<Tariff> {
  const [, providerId, flagship] = FLAGSHIPS.find(([names]) => names.test(model.toLowerCase())) ?? []
  return (flagship && (await inCatalogue(providerId, flagship)).tariff) || (() => HIGH_RATES)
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
