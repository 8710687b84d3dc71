import { MusterError } from '../../../src-main/contract/errors.ts'
import type { Settings } from '../../../src-main/contract/settings.ts'
import { call } from '../../app/client.ts'
import { attempt } from '../../app/toast.ts'

/** Saves at once, and says so where the environment keeps the change from taking effect. */
export function updateSettings(patch: Partial<Settings>): void {
  attempt(async () => {
    const { model, budgetUsd } = await call('settings.update', patch)
    const identity = (choice: Settings['model']): string =>
      [choice?.connectionId, choice?.model, choice?.price?.input, choice?.price?.output].join()
    if (patch.model && identity(patch.model) !== identity(model))
      throw overruled('MUSTER_MODEL, MUSTER_PRICE or OPENAI_BASE_URL')
    if (patch.budgetUsd !== undefined && patch.budgetUsd !== budgetUsd) throw overruled('LLM_BUDGET_PER_PROJECT_USD')
  })
}

function overruled(variable: string): MusterError {
  return new MusterError(
    'conflict',
    `Saved, but ${variable} comes first.`,
    'Start Muster without it to use this setting.',
  )
}
