import { MusterError } from '../../contract/errors.ts'
import { count } from '../../contract/format.ts'
import type { Plan, PlanTask } from '../../contract/plan-file.ts'
import { PRESET_LIMITS, type PresetAgent } from '../../contract/presets.ts'
import type { Field } from './field.ts'

/** What a reader makes of its files. Its texts may be too long, and its keys may clash with another part's. */
export interface Part {
  source: string
  name?: string
  description?: string
  agents: PartAgent[]
  tasks?: PartTask[]
  inputs?: Plan['inputs']
  brief?: string
  omissions: Omission[]
}

export type PartAgent = Omit<PresetAgent, 'color'> & { color?: string }
export type PartTask = PlanTask & { agentKey?: string }

/** Those with the same `what` are told in one sentence, followed by their items. */
export interface Omission {
  what: string
  items: string[]
}

export function assertTeamSize(agents: number): void {
  if (agents <= PRESET_LIMITS.agents) return
  const cause = `These files hold ${count(agents, 'agent')}, and a team has at most ${PRESET_LIMITS.agents}.`
  throw new MusterError('limit', cause, 'Choose fewer of them.')
}

const MODEL_SETTING = /^(model|model_client|(\w+_)?llm)$/
/** Says nothing about the team. */
const NOISE = new Set(['verbose', 'cache', '$schema'])

/** Names the settings that a reader did not take. Their values are never repeated, as some are keys. */
export function unusedSettings(entry: Field, used: string[]): Omission[] {
  const keys = entry
    .children()
    .flatMap(({ key, isSet }) => (isSet && !used.includes(key) && !NOISE.has(key) ? key : []))
  return keys.map((key) =>
    MODEL_SETTING.test(key)
      ? { what: 'Model choices: agents use the model of their project or chat', items: [] }
      : { what: 'Settings with no counterpart here', items: [key] },
  )
}
