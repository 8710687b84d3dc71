import { resolve } from 'node:path'
import { parseAmount } from '../../contract/amount.ts'
import { MusterError } from '../../contract/errors.ts'
import { BUILT_IN, type ModelChoice, type Price, price } from '../../contract/models.ts'
import { budgetUsd, type Settings, withMainModel } from '../../contract/settings.ts'
import type { Core } from '../../store/core.ts'
import { PROVIDERS, toBaseUrl } from './address.ts'

type Env = Core['env']

export const ENV_PREFIX = 'env:'
const DEFAULT_OPENAI_MODEL = 'gpt-5.4-mini'

/** A variable that is empty counts as unset. */
export const variable = (env: Env, name: string): string | undefined => env[name]?.trim() || undefined

/** The address that OPENAI_API_KEY is for. */
export function environmentUrl(env: Env): string {
  return toBaseUrl(variable(env, 'OPENAI_BASE_URL') ?? PROVIDERS.openai.baseUrl, 'The base URL (OPENAI_BASE_URL)')
}

export function namesConnection(env: Env): boolean {
  return (variable(env, 'OPENAI_BASE_URL') ?? variable(env, 'OPENAI_API_KEY')) !== undefined
}

export function withEnvironment(stored: Settings, env: Env): Settings {
  const model = chooseModel(stored.model, env)
  const settings = withMainModel(stored, model)
  const budget = variable(env, 'LLM_BUDGET_PER_PROJECT_USD')
  return {
    ...settings,
    model: priced(model, env, 'MUSTER_PRICE'),
    fastModel: priced(chooseFastModel(settings, env), env, 'MUSTER_FAST_PRICE'),
    budgetUsd: budget ? parseBudget(budget) : stored.budgetUsd,
  }
}

function priced(model: ModelChoice | null, env: Env, name: string): ModelChoice | null {
  const rates = variable(env, name)
  const override = rates && { price: parsePrice(rates, name) }
  return model && { ...model, ...override }
}

/** A name stands for a model of the main model's connection, unless it is that of a file or of the stored choice. */
function chooseFastModel({ model: main, fastModel: stored }: Settings, env: Env): ModelChoice | null {
  const model = variable(env, 'MUSTER_FAST_MODEL')
  if (!model || model === stored?.model) return stored
  if (/\.gguf$/i.test(model) && !variable(env, 'OPENAI_BASE_URL'))
    return { connectionId: BUILT_IN, model: resolve(model) }
  return main && { connectionId: main.connectionId, model }
}

function chooseModel(stored: ModelChoice | null, env: Env): ModelChoice | null {
  const model = variable(env, 'MUSTER_MODEL')
  const connectionId = ENV_PREFIX + environmentUrl(env)
  if (!model) {
    const isOpenAi = namesConnection(env) && environmentUrl(env) === PROVIDERS.openai.baseUrl
    return stored ?? (isOpenAi ? { connectionId, model: DEFAULT_OPENAI_MODEL } : null)
  }
  if (variable(env, 'OPENAI_BASE_URL')) return { connectionId, model }
  if (/\.gguf$/i.test(model)) return { connectionId: BUILT_IN, model: resolve(model) }
  // A key that happens to be exported must not send the work of someone who set up another connection to OpenAI.
  if (!stored || stored.connectionId === BUILT_IN) return { connectionId, model }
  return stored.model === model ? stored : { connectionId: stored.connectionId, model }
}

export function parsePrice(text: string, name = 'MUSTER_PRICE'): Price {
  const [input, output, ...rest] = text.split(',').map((part) => parseAmount(part))
  const parsed = price.safeParse({ input, output })
  if (parsed.success && rest.length === 0) return parsed.data
  throw new MusterError(
    'invalid',
    `The price (${name}) "${text}" is not two amounts.`,
    'Give dollars per million input and output tokens, like 0.25,2.',
  )
}

function parseBudget(text: string): number {
  const parsed = budgetUsd.safeParse(parseAmount(text))
  if (parsed.success) return parsed.data
  throw new MusterError(
    'invalid',
    `The budget (LLM_BUDGET_PER_PROJECT_USD) "${text}" is not an amount up to a million.`,
    'Give it in dollars, like 2.50.',
  )
}
