import { MusterError } from '../../../src-main/contract/errors.ts'
import { isSameModel, type ModelId, type Price } from '../../../src-main/contract/models.ts'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { call } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'

/** Saves at once, and says so where the environment keeps the change from taking effect. */
export function updateSettings(patch: Partial<Settings>): void {
  attempt(async () => {
    const { model, fastModel, budgetUsd } = await call('settings.update', patch)
    if (patch.model && !isSameModel(patch.model, model)) throw overruled('MUSTER_MODEL or OPENAI_BASE_URL')
    if (patch.fastModel && !isSameModel(patch.fastModel, fastModel))
      throw overruled('MUSTER_FAST_MODEL or OPENAI_BASE_URL')
    if (patch.budgetUsd !== undefined && patch.budgetUsd !== budgetUsd) throw overruled('LLM_BUDGET_PER_PROJECT_USD')
  })
}

export function updatePrice(model: ModelId, price: Price | null): void {
  attempt(async () => {
    await call('models.setPrice', { ...model, price })
    const settings = await call('settings.get', {})
    const isMain = isSameModel(model, settings.model)
    const inForce = (isMain ? settings.model : settings.fastModel)?.price
    if (inForce?.input !== price?.input || inForce?.output !== price?.output)
      throw overruled(isMain ? 'MUSTER_PRICE' : 'MUSTER_FAST_PRICE')
  })
}

function overruled(variable: string): MusterError {
  return new MusterError(
    'conflict',
    `Saved, but ${variable} comes first.`,
    'Start Muster without it to use this setting.',
  )
}
