import { z } from 'zod'
import { method } from './method.ts'
import { modelChoice } from './models.ts'

export const budgetUsd = z.number().min(0).max(1_000_000)
export const tokenCap = z.int().min(1000)
export const concurrency = z.int().min(1).max(64)

const settings = z.strictObject({
  model: modelChoice.nullable(),
  budgetUsd,
  tokenCap,
  concurrency,
  maxTurns: z.int().min(2).max(500),
  /** Skips the stop at the plan. */
  autoStart: z.boolean(),
  review: z.boolean(),
  disabledSkills: z.array(z.string().max(200)).max(200),
  theme: z.enum(['system', 'light', 'dark']),
})
export type Settings = z.infer<typeof settings>

export const DEFAULT_SETTINGS: Settings = {
  model: null,
  budgetUsd: 5,
  tokenCap: 2_000_000,
  concurrency: 3,
  maxTurns: 40,
  autoStart: false,
  review: true,
  disabledSkills: [],
  theme: 'system',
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
