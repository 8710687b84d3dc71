import type { NewProfile, Profile } from '../contract/crews.ts'
import { fromJson, toJson } from '../store/query.ts'
import { avatarColor } from './assembly/souls.ts'
import type { ProfileColumns } from './tables.ts'

export function toProfile({ name, role, systemPrompt, skills, color }: ProfileColumns): Profile {
  return { name, role, systemPrompt, skills: fromJson(skills), color }
}

/** A profile without a colour gets one that is not among `takenColors`. */
export function toColumns(profile: NewProfile, takenColors: readonly string[]): ProfileColumns {
  const { name, role, systemPrompt = '', skills = [], color = avatarColor(name, takenColors) } = profile
  return { name, role, systemPrompt, skills: toJson(skills), color }
}
