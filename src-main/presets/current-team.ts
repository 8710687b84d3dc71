import { MusterError } from '../contract/errors.ts'
import { clip, slug } from '../contract/format.ts'
import { uniqueNames } from '../contract/names.ts'
import { PRESET_LIMITS, type Preset } from '../contract/presets.ts'
import { activeAgents } from '../crews/agents.ts'
import type { AgentRow } from '../crews/tables.ts'
import { projectRow } from '../projects/projects.ts'
import { fromJson } from '../store/query.ts'
import type { Store } from '../store/store.ts'

export function currentTeam(store: Store, projectId: string): Preset {
  const { title } = projectRow(store, projectId)
  const agents = activeAgents(store, projectId)
  if (agents.length === 0) throw new MusterError('invalid', `"${title}" has no agents to save.`, 'Add one first.')
  return teamAsPreset(title, agents)
}

/** Picks the fields one by one, so that nothing an agent gains later can end up in a shared file. */
export function teamAsPreset(title: string, agents: AgentRow[]): Preset {
  const unique = uniqueNames([], '-')
  const keys = new Map(agents.map(({ id, name }) => [id, unique(slug(name) || 'agent')]))
  return {
    name: clip(title, PRESET_LIMITS.name),
    agents: agents.map(({ id, name, role, systemPrompt, color, supervisorId, skills }) => ({
      key: keys.get(id) ?? '',
      name,
      role,
      systemPrompt,
      color,
      supervisorKey: keys.get(supervisorId ?? ''),
      skills: fromJson(skills).length > 0 ? fromJson(skills) : undefined,
    })),
  }
}
