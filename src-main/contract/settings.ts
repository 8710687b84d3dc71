import { z } from 'zod'
import { method } from './method.ts'
import { modelChoice, type ModelId } from './models.ts'

export const budgetUsd = z.number().min(0).max(1_000_000)
export const tokenCap = z.int().min(1000)
export const concurrency = z.int().min(1).max(64)

const settings = z.strictObject({
  model: modelChoice.nullable(),
  /** For tasks with `model: fast`. Null leaves them to the main model, as it does the review. */
  fastModel: modelChoice.nullable(),
  reviewModel: modelChoice.nullable(),
  /** A new agent with one of these roles gets its model. */
  roleModels: z.array(z.strictObject({ role: z.string().trim().min(1).max(120), model: modelChoice })).max(64),
  budgetUsd,
  tokenCap,
  concurrency,
  maxTurns: z.int().min(2).max(500),
  /** Skips the stop at the plan. */
  autoStart: z.boolean(),
  review: z.boolean(),
  disabledSkills: z.array(z.string().max(200)).max(200),
  /** The desktop app starts when the user logs in, and stays in the tray. */
  startAtLogin: z.boolean(),
  theme: z.enum(['system', 'light', 'dark']),
})
export type Settings = z.infer<typeof settings>

export const DEFAULT_SETTINGS: Settings = {
  model: null,
  fastModel: null,
  reviewModel: null,
  roleModels: [],
  budgetUsd: 5,
  tokenCap: 2_000_000,
  concurrency: 3,
  maxTurns: 40,
  autoStart: false,
  review: true,
  disabledSkills: [],
  startAtLogin: false,
  theme: 'system',
}

/** The settings with only those of the fast, review and role models that `keeps` accepts. */
export function filterOtherModels(given: Settings, keeps: (model: ModelId) => boolean): Settings {
  const { fastModel, reviewModel, roleModels } = given
  return {
    ...given,
    fastModel: fastModel && keeps(fastModel) ? fastModel : null,
    reviewModel: reviewModel && keeps(reviewModel) ? reviewModel : null,
    roleModels: roleModels.filter(({ model }) => keeps(model)),
  }
}

/**
 * The settings under another main model. Someone who moves work to another connection does not expect part of it to go
 * to the usual one, so only the models of the new connection stay then.
 */
export function withMainModel(given: Settings, model: Settings['model']): Settings {
  const isUsual = model?.connectionId === given.model?.connectionId
  return filterOtherModels({ ...given, model }, ({ connectionId }) => isUsual || connectionId === model?.connectionId)
}

export const settingsMethods = {
  /** The settings in force: the environment's model and budget come before the stored ones. */
  'settings.get': method({}).returns<Settings>(),
  'settings.update': method(settings.partial().shape).returns<Settings>(),
}

export const logMethods = {
  /** The log of internal errors, oldest first. */
  'log.read': method({}).returns<{ path: string; text: string }>(),
}
