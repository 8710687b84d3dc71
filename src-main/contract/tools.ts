import { method } from './method.ts'

export interface Skill {
  name: string
  /** One line, for people and for the planner. */
  description: string
  /** Every agent has it. */
  isDefault: boolean
}

export const toolMethods = {
  /** All that exist, also those turned off in Settings. */
  'skills.list': method({}).returns<Skill[]>(),
}
