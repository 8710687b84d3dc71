import type { JSONSchema7 } from '@ai-sdk/provider'
import type { Skill } from '../contract/tools.ts'
import { plannerSchema } from './planner-prompt.ts'

export function planGrammar(material: { brief: string; skills: Skill[]; files: string[] }): JSONSchema7 {
  return plannerSchema(material.files.length > 0)
}
