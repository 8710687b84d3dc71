import { inputsOfAgents, type Preset } from '../contract/presets.ts'
import { fillTeam, resolveInputs } from '../plans/format/inputs.ts'

/** A preset's agents for use without its plan. A placeholder of theirs that gets no value is refused. */
export function presetAgents(preset: Preset, inputs: Record<string, string>): Preset['agents'] {
  return fillTeam(preset.agents, resolveInputs({ inputs: inputsOfAgents(preset) }, inputs))
}
